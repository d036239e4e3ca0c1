/* heap_profiles.c: see heap_profiles.h. */
#include "runtime/heap_profiles.h"
#include "base/flags.h"
#include "base/log.h"
#include "runtime/allocation_sites.h"
#include "runtime/dead_variables.h"

static const struct Profile {
    bool *is_on;
    LogTags tags;
    void (*print)(Text *text);
} profiles[] = {
    {&flags.ProfileAllocationSites, LOG_GC_SITES, allocation_sites_print},
    {&flags.ProfileDeadSlots, LOG_GC_DEAD_SLOTS, dead_variables_print},
};

void heap_profiles_configure(void)
{
    for (const struct Profile *profile = profiles; profile < profiles + COUNT_OF(profiles); profile++) {
        *profile->is_on |= log_is_named(profile->tags);
        if (*profile->is_on)
            log_require(profile->tags);
    }
}

void heap_profiles_log(void)
{
    for (const struct Profile *profile = profiles; profile < profiles + COUNT_OF(profiles); profile++) {
        if (!*profile->is_on)
            continue;
        TEXT(lines);
        profile->print(&lines);
        log_write_lines(profile->tags, &lines);
    }
}
