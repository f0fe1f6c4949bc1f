/* The firmware, libraries and settings in which a host differs from its peers. They are no
 * findings, but often the cause of one. */
#include "base/hash.h"
#include "base/str.h"
#include "fleet/internal.h"

/* One version of a card's firmware or kernel driver, one file of a driver's library, or the value
 * of one variable or limit. */
typedef struct {
    uint64_t subject; /* one fact of a model of card, one driver, or one setting */
    const char *name, *version;
    bool comes_with_driver, is_setting;
} Software;
typedef VECTOR(Software) SoftwareList;

/* All hosts' versions of one subject. */
struct SoftwareVersions {
    const char *setting; /* its name, if it is one */
    Strings versions;    /* in the end, those that half of the voters have; NULL for one not set */
    Tally votes;
    size_t voters;
};

static bool records_settings(const Report *report)
{
    return node_get(report->host, "environment");
}

static SoftwareList software_of(Arena *arena, const Report *report)
{
    SoftwareList list = {0};
    FOR_EACH (const Card, card, report->cards) {
        for (size_t i = 0; i < CARD_SETUP_COUNT; i++) {
            PropertyId id = card_setup[i];
            if (answers_text(&card->answers, id))
                *VECTOR_PUSH(arena, list) = (Software){
                    hash_number(card_model_key(card), id),
                    property_full_key(arena, &property_table[id]), answers_text(&card->answers, id),
                    .comes_with_driver = id == CARD_firmware};
        }
    }
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver->path)
            *VECTOR_PUSH(arena, list) =
                (Software){driver_family(driver->library), library_change_name(arena, driver),
                           driver->path, .comes_with_driver = true};
    HostChanges settings =
        records_settings(report) ? report_settings(arena, report) : (HostChanges){0};
    FOR_EACH (const HostChange, setting, settings)
        *VECTOR_PUSH(arena, list) = (Software){hash_string(1, setting->name), setting->name,
                                               setting->after, .is_setting = true};
    return list;
}

/* Equal for hosts that run the same driver versions, and 0 for one that has no device. */
static uint64_t driver_versions_key(const Report *report)
{
    uint64_t key = 0;
    FOR_EACH (const Platform, platform, report->platforms)
        if (platform->devices.count)
            key += hash_string(
                0, answers_text(&platform->devices.items->answers, DEVICE_driver_version));
    return key;
}

/* What comes with the driver is compared among the hosts of one version. Otherwise a rollout would
 * make it a likely cause of every finding. */
static Key subject_key(const Software *software, uint64_t driver_versions)
{
    return (Key){.numbers = {software->subject, software->comes_with_driver ? driver_versions : 0}};
}

static void add_vote(Arena *arena, SoftwareCensus *census, Key key, const Software *software)
{
    SoftwareVersions *all = map_get_or_add(arena, &census->by_subject, key, sizeof *all);
    if (all->voters++ == 0) {
        all->setting = software->is_setting ? arena_string(arena, software->name) : NULL;
        *VECTOR_PUSH(arena, census->all) = all;
    }
    if (tally_add(arena, &all->votes, text_key(software->version), 1) == 1)
        strings_add(arena, &all->versions, arena_string(arena, software->version));
}

void software_census_add(Arena *arena, Arena *scratch, SoftwareCensus *census, const Report *report)
{
    SoftwareList list = software_of(scratch, report);
    uint64_t driver_versions = driver_versions_key(report);
    FOR_EACH (const Software, software, list) {
        add_vote(arena, census, subject_key(software, 0), software);
        if (software->comes_with_driver && driver_versions)
            add_vote(arena, census, subject_key(software, driver_versions), software);
    }
    census->hosts_with_settings += records_settings(report);
}

void software_census_finish(Arena *arena, SoftwareCensus *census)
{
    FOR_EACH (SoftwareVersions *const, each, census->all) {
        SoftwareVersions *all = *each;
        size_t voters = all->setting ? census->hosts_with_settings : all->voters;
        VECTOR_FILTER(const char *, version, all->versions,
                      tally_reaches(&all->votes, text_key(*version), AT_LEAST_HALF, voters));
        if (all->setting && all->versions.count)
            *VECTOR_PUSH(arena, census->usual_settings) = all;
        if (quorum_reached(AT_LEAST_HALF, voters - all->voters, voters))
            strings_add(arena, &all->versions, NULL);
    }
}

static void add_differences(Arena *arena, HostChanges *changes, const SoftwareVersions *all,
                            const char *name, const char *own)
{
    FOR_EACH (const char *, usual, all->versions)
        host_changes_add(arena, changes, (HostChange){name, *usual, .after = own});
}

HostChanges find_unusual_software(Arena *arena, const SoftwareCensus *census, const Report *report)
{
    SoftwareList list = software_of(arena, report);
    uint64_t driver_versions = driver_versions_key(report);
    HostChanges changes = {0};
    Map own = {0};
    FOR_EACH (const Software, software, list) {
        const SoftwareVersions *all =
            map_get(&census->by_subject, subject_key(software, driver_versions));
        map_mark(arena, &own, pointer_key(all));
        add_differences(arena, &changes, all, software->name, software->version);
    }
    FOR_EACH (SoftwareVersions *const, usual, census->usual_settings)
        if (records_settings(report) && !map_get(&own, pointer_key(*usual)))
            add_differences(arena, &changes, *usual, (*usual)->setting, NULL);
    return changes;
}
