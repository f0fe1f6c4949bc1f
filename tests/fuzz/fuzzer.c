/* libFuzzer's way in. FUZZ_TARGET names the target; see ci/fuzz. */
#include <stdlib.h>

#include "base/str.h"
#include "fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const FuzzTarget *target = fuzz_targets;
    while (target->name && !str_equal(target->name, getenv("FUZZ_TARGET")))
        target++;
    if (!target->name)
        abort();
    target->run(bytes, size);
    return 0;
}
