package spool.controller;

import java.util.List;
import spool.metadata.MetadataRecord;

/** What to append to the metadata log, and what to answer once that is committed. */
record Decision<R>(List<MetadataRecord> records, R response) {
    static <R> Decision<R> changeNothing(R response) {
        return new Decision<>(List.of(), response);
    }
}
