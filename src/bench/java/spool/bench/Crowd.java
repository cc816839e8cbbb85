package spool.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.Node;

/** Many members join a new group at once, on one thread. They read no records, and give partitions up when told. */
final class Crowd implements Trial {
    private static final int MEMBERS = 500;
    private static final int PARTITIONS = 5000;

    private final Stage stage;
    private final Subject subject;
    private final Topic topic;
    private int groupsMade;

    Crowd(Stage stage) {
        this.stage = stage;
        subject = stage.fresh(1);
        topic = subject.createTopic(PARTITIONS);
    }

    @Override
    public List<Double> run(Duration length) {
        return List.of(millisToSettle(ClassicMember::new), millisToSettle(ConsumerMember::new));
    }

    private double millisToSettle(Function<CrowdMember.Place, CrowdMember> kind) {
        String group = topic.name() + "-" + groupsMade++;
        Node coordinator = subject.coordinatorOf(group, topic);
        List<CrowdMember> members = Stream.generate(() -> kind.apply(new CrowdMember.Place(coordinator, group, topic)))
                .limit(MEMBERS)
                .toList();
        try (var selector = Selector.open()) {
            for (CrowdMember member : members) member.channel().register(selector, SelectionKey.OP_READ, member);
            long startNanos = System.nanoTime();
            drive(selector, members, "the group settles", () -> isSettled(members));
            double millis = Meter.secondsSince(startNanos) * 1e3;
            long owned = members.stream()
                    .flatMap(member -> member.owned.stream())
                    .distinct()
                    .count();
            if (owned != PARTITIONS) throw new IllegalStateException("Only " + owned + " partitions have an owner");
            // Left to expire, they would keep the coordinator busy during later runs.
            members.forEach(CrowdMember::startLeaving);
            drive(selector, members, "all have left", () -> members.stream().allMatch(CrowdMember::hasLeft));
            return millis;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            members.forEach(CrowdMember::close);
        }
    }

    private static boolean isSettled(List<CrowdMember> members) {
        int epoch = members.get(0).epoch;
        return members.stream()
                .allMatch(member -> member.epoch == epoch && member.owned.size() == PARTITIONS / MEMBERS);
    }

    private static void drive(Selector selector, List<CrowdMember> members, String what, BooleanSupplier condition)
            throws IOException {
        long startNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long nowNanos = System.nanoTime();
            if (nowNanos - startNanos > Subject.PATIENCE.toNanos()) {
                throw new IOException("Waited in vain until " + what);
            }
            for (CrowdMember member : members) member.stepIfDue(nowNanos);
            selector.select(key -> ((CrowdMember) key.attachment()).onReadable(), 1);
        }
    }

    @Override
    public void close() {
        stage.close(); // Quicker than deleting the topic, and no later row inherits it.
    }
}
