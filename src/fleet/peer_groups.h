/* Which hosts are held against each other. The groups live in the arena. */
#ifndef CLREPORT_FLEET_PEER_GROUPS_H
#define CLREPORT_FLEET_PEER_GROUPS_H

#include "fleet/composition.h"

typedef struct {
    const char *title; /* "partition=a"; NULL for the whole fleet */
    Hosts hosts;
    bool are_alike; /* they share a label, so the user has said that they are */
} PeerGroup;
typedef VECTOR(PeerGroup *) PeerGroups;

/* One group for each value of the label, and one for the hosts without it. Adds the gaps. */
PeerGroups group_by_label(Arena *arena, const Hosts *hosts, const char *label, Gaps *gaps);

#endif
