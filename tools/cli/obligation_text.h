#pragma once

#include "policyd/json/obligation_fields.h"

namespace antidrift::cli {

void print_obligations(const Obligations& obligations);
void print_runs(const std::vector<RunVerdict>& runs);

}  // namespace antidrift::cli
