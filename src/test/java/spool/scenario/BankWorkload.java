package spool.scenario;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import spool.client.ConsumerRecord;
import spool.client.KafkaConsumer;
import spool.client.ProducerRecord;
import spool.client.TransactionalProducer;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;

/**
 * Tellers move money between accounts, with a record for each leg of a transfer. They commit, abort, dawdle past their
 * timeouts and die. Each transfer also replaces its teller's key in a compacted topic.
 */
final class BankWorkload extends TransactionalWorkload {
    private static final String LEDGER = "ledger";
    private static final String LATEST = "latest";
    private static final int TELLERS = 3;

    // The numbers in a record's value.
    private static final int TRANSFER = 0;
    private static final int LEG = 1;
    private static final int AMOUNT = 2;

    private static final class Transfer {
        private final int teller;
        private final int legs;
        private final BitSet legsSeen = new BitSet();
        private boolean mayHaveCommitted;
        private boolean hasCommitted;

        Transfer(int teller, int legs) {
            this.teller = teller;
            this.legs = legs;
        }
    }

    private final List<Transfer> transfers = new ArrayList<>();
    private int tellersAtWork = TELLERS;
    private KafkaConsumer auditor;

    @Override
    Map<String, Map<String, String>> topics() {
        return Map.of(
                LEDGER,
                Map.of(),
                LATEST,
                Map.of(
                        "cleanup.policy",
                        "compact",
                        "segment.bytes",
                        "1024",
                        "min.cleanable.dirty.ratio",
                        "0.1",
                        "delete.retention.ms",
                        "500"));
    }

    @Override
    void begin() {
        for (int number = 0; number < TELLERS; number++) new Teller(number).startShift();
        auditor = cluster.newConsumer(Map.of(
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "max.partition.fetch.bytes",
                random.nextBoolean() ? "200" : "100000"));
        auditor.assign(partitionsOf(List.of(LEDGER, LATEST)));
        watch();
    }

    private void watch() {
        CompletableFuture<List<ConsumerRecord>> poll = auditor.poll(RESUME_MS);
        then(poll, error -> {
            require(error == ErrorCode.NONE, () -> "the auditor failed with " + error);
            for (ConsumerRecord record : poll.join()) {
                Transfer transfer = transferOf(record);
                if (!record.partition().topic().equals(LEDGER)) continue;
                require(!transfer.legsSeen.get(numberIn(record, LEG)), () -> describe(record) + " is read twice");
                transfer.legsSeen.set(numberIn(record, LEG));
            }
            watch();
        });
    }

    private Transfer transferOf(ConsumerRecord record) {
        Transfer transfer = transfers.get(numberIn(record, TRANSFER));
        require(transfer.mayHaveCommitted, () -> describe(record) + " is read, though nobody committed it");
        return transfer;
    }

    private static String describe(ConsumerRecord record) {
        return "transfer " + numberIn(record, TRANSFER) + " at offset " + record.offset() + " of " + record.partition();
    }

    @Override
    void awaitClients() {
        cluster.simulation().runUntil("every teller has committed once more", RESUME_MS, () -> tellersAtWork == 0);
    }

    @Override
    void audit() {
        var legsStored = new int[transfers.size()];
        long balance = 0;
        for (ConsumerRecord record : readCommitted(LEDGER)) {
            transferOf(record);
            legsStored[numberIn(record, TRANSFER)]++;
            balance += numberIn(record, AMOUNT);
        }
        var latestWanted = new TreeMap<Integer, Integer>();
        for (int id = 0; id < transfers.size(); id++) {
            Transfer transfer = transfers.get(id);
            int stored = legsStored[id];
            String name = "transfer " + id;
            require(
                    stored == transfer.legs || stored == 0 && !transfer.hasCommitted,
                    () -> name + " has " + stored + " of its " + transfer.legs + " legs");
            require(
                    transfer.legsSeen.cardinality() == stored,
                    () -> name + " has " + stored + " legs, but the auditor saw " + transfer.legsSeen);
            if (stored > 0) latestWanted.put(transfer.teller, id);
        }
        require(balance == 0, () -> "the books do not balance");
        var latest = new TreeMap<Integer, Integer>();
        for (ConsumerRecord record : readCommitted(LATEST)) {
            require(legsStored[numberIn(record, TRANSFER)] > 0, () -> describe(record) + " was aborted");
            latest.put(transferOf(record).teller, numberIn(record, TRANSFER));
        }
        require(latest.equals(latestWanted), () -> "the latest transfers are " + latest + ", not " + latestWanted);
    }

    private final class Teller {
        private final int number;
        private TransactionalProducer producer;

        Teller(int number) {
            this.number = number;
        }

        void startShift() {
            if (producer != null) producer.close();
            producer = newProducer("teller-" + number);
            then(producer.init(), error -> afterAWhile(error == ErrorCode.NONE ? this::transfer : this::startShift));
        }

        private void transfer() {
            int id = transfers.size();
            var transfer = new Transfer(number, random.nextInt(2, 7));
            transfers.add(transfer);
            producer.send(ProducerRecord.of(new TopicPartition(LATEST, number % 2), bytesOf(number), bytesOf(id)));
            sendLeg(id, 0, 0);
        }

        private void sendLeg(int id, int leg, int balance) {
            Transfer transfer = transfers.get(id);
            if (leg == transfer.legs) {
                finish(transfer);
                return;
            }
            int amount = leg == transfer.legs - 1 ? -balance : random.nextInt(1, 1000);
            producer.send(
                    ProducerRecord.of(new TopicPartition(LEDGER, random.nextInt(3)), null, bytesOf(id, leg, amount)));
            if (random.nextInt(4) == 0) {
                afterAWhile(() -> sendLeg(id, leg + 1, balance + amount));
            } else {
                sendLeg(id, leg + 1, balance + amount);
            }
        }

        private void finish(Transfer transfer) {
            int fate = isStopping ? Integer.MAX_VALUE : random.nextInt(20);
            tempt();
            if (fate == 0) {
                afterAWhile(this::startShift);
            } else if (fate < 6) {
                afterAWhile(this::abort);
            } else {
                afterAWhile(() -> commit(transfer, isStopping));
            }
        }

        private void commit(Transfer transfer, boolean isLast) {
            transfer.mayHaveCommitted = true;
            perhapsDelayNextRequest();
            then(producer.commit(), error -> {
                transfer.hasCommitted = error == ErrorCode.NONE;
                tempt();
                if (error.isRetriable()) {
                    afterAWhile(random.nextBoolean() ? () -> commit(transfer, isLast) : this::startShift);
                } else if (error == ErrorCode.TRANSACTION_ABORTABLE) {
                    transfer.mayHaveCommitted = false;
                    abort();
                } else if (error != ErrorCode.NONE) {
                    abort();
                } else if (isLast) {
                    tellersAtWork--;
                    producer.close();
                } else {
                    afterAWhile(this::transfer);
                }
            });
        }

        private void abort() {
            then(producer.abort(), error -> afterAWhile(error == ErrorCode.NONE ? this::transfer : this::startShift));
        }
    }
}
