#include "render/summary.h"

const Entries *entries_for_people(const Summary *summary)
{
    return summary->digest.count ? &summary->digest : &summary->entries;
}

const char *verdict_word(Verdict verdict)
{
    static const char *const words[] = {
        [VERDICT_PASSED] = "PASS", [VERDICT_FAILED] = "FAIL", [VERDICT_INCOMPLETE] = "INCOMPLETE"};
    return words[verdict];
}

Tone verdict_tone(Verdict verdict)
{
    return verdict == VERDICT_PASSED   ? TONE_GOOD
           : verdict == VERDICT_FAILED ? TONE_BAD
                                       : TONE_WARNING;
}
