package spool.tools;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import spool.client.ConsumerRecord;
import spool.client.Errors;
import spool.client.KafkaConsumer;
import spool.client.LogTruncationException;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.runtime.Refusal;

/** Polls a consumer and prints what it brings, until a limit is reached or the user interrupts. */
final class Download {
    /** How long it takes at most to notice an interrupt. */
    private static final long POLL_MS = 200;
    /** A failover passes without comment. Trouble that lasts this long is worth a line. */
    private static final long QUIET_MS = 3000;

    record Limits(long maxRecords, long maxIdleMs, boolean skipsBadRecords) {}

    private final Session session;
    private final KafkaConsumer consumer;
    private final RecordFormatter formatter;
    private final Limits limits;
    private final Terminal terminal;
    private volatile boolean isInterrupted;
    private long count;
    private String lastTrouble;
    private long troubleSinceMs;
    private boolean hasToldOfTrouble;

    Download(Session session, KafkaConsumer consumer, RecordFormatter formatter, Limits limits, Terminal terminal) {
        this.session = session;
        this.consumer = consumer;
        this.formatter = formatter;
        this.limits = limits;
        this.terminal = terminal;
    }

    void run() {
        terminal.onInterrupt(() -> isInterrupted = true);
        long idleSinceMs = nowMs();
        while (count < limits.maxRecords() && !isInterrupted) {
            long patienceMs = limits.maxIdleMs() - (nowMs() - idleSinceMs);
            List<ConsumerRecord> records = poll(Math.max(0, Math.min(POLL_MS, patienceMs)));
            if (records.isEmpty()) {
                ApiError trouble = session.call(() -> CompletableFuture.completedFuture(trouble()));
                // To say that there were no more records, we have to have been able to ask.
                if (patienceMs <= 0 && trouble.code() == ErrorCode.NETWORK_EXCEPTION) {
                    throw new Refusal("Gave up after " + count + " messages: " + trouble.message());
                }
                if (patienceMs <= 0) break;
                mention(trouble);
            } else {
                print(records);
                idleSinceMs = nowMs();
            }
        }
        terminal.tell("Processed a total of " + count + " messages");
    }

    private List<ConsumerRecord> poll(long timeoutMs) {
        try {
            return session.call(() -> consumer.poll(timeoutMs));
        } catch (LogTruncationException e) {
            terminal.tell(e.getMessage());
            return List.of();
        }
    }

    private void print(List<ConsumerRecord> records) {
        for (ConsumerRecord record : records) {
            if (count == limits.maxRecords()) break;
            count++;
            try {
                formatter.print(record, terminal);
            } catch (IllegalArgumentException e) {
                String problem =
                        "Can't show offset " + record.offset() + " of " + record.partition() + ": " + e.getMessage();
                if (!limits.skipsBadRecords()) throw new Refusal(problem, e);
                terminal.tell(problem);
            }
        }
        terminal.flush();
    }

    private ApiError trouble() {
        return consumer.assignment().isEmpty()
                ? new ApiError(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, "there is no such topic yet")
                : consumer.lastError();
    }

    private void mention(ApiError trouble) {
        String reason = trouble.isError() ? Errors.describe(trouble) : null;
        if (reason == null || lastTrouble == null) {
            troubleSinceMs = nowMs();
            hasToldOfTrouble = false;
        }
        lastTrouble = reason;
        if (hasToldOfTrouble || nowMs() - troubleSinceMs < QUIET_MS) return;
        terminal.tell("Still trying: " + reason);
        hasToldOfTrouble = true;
    }

    private static long nowMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
