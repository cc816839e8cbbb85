package spool.client;

import java.util.UUID;

/** Where a partition's requests go, and the epoch and topic id that they must name. */
record Leader(Node node, int epoch, UUID topicId) {}
