#pragma once

#include <string>

namespace antidrift::bench {

// Fills a state folder through the real state machine and store: three years up to now, with `scale` times
// 10,000 commitments, 5,000 tasks and 1,000,000 rows of look-ups.
void generate_years(const std::string& state_dir, double scale);

}  // namespace antidrift::bench
