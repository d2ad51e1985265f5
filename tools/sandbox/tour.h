#pragma once

namespace antidrift::sandbox {

// Shows the main commands at work on the demo sites. Throws an Error at the first step that goes otherwise.
void run_tour();

}  // namespace antidrift::sandbox
