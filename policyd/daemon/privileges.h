#pragma once

namespace antidrift {

// Keeps only what the table, the resolver's account and root's files need. Call it before any thread starts.
void drop_capabilities();

}  // namespace antidrift
