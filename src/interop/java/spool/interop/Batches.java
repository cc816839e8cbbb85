package spool.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import spool.compress.Compression;
import spool.protocol.Fetch;
import spool.record.BatchBuilder;
import spool.record.RecordBatch;
import spool.record.RecordCursor;

/** Batches of text, to send and to read back. */
public final class Batches {
    private Batches() {}

    /** Records with no keys, made now. */
    public static RecordBatch of(String... values) {
        return builder(values).build();
    }

    public static BatchBuilder builder(String... values) {
        var builder = new BatchBuilder();
        for (String value : values) builder.add(System.currentTimeMillis(), null, value.getBytes(UTF_8));
        return builder;
    }

    /** One record for each time. */
    public static BatchBuilder at(long... timestamps) {
        var builder = new BatchBuilder();
        for (long timestamp : timestamps) builder.add(timestamp, null, new byte[100]);
        return builder;
    }

    public static List<RecordBatch> in(Fetch.PartitionResult partition) {
        return RecordBatch.split(partition.records().toBuffer());
    }

    public static List<String> values(Fetch.PartitionResult partition) {
        return values(in(partition));
    }

    public static List<String> values(List<RecordBatch> batches) {
        var values = new ArrayList<String>();
        for (RecordBatch batch : batches) {
            RecordCursor records = batch.records(new Compression());
            while (records.next()) values.add(UTF_8.decode(records.value()).toString());
        }
        return values;
    }
}
