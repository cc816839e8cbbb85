package spool.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class PersistentMapTest {
    @Test
    void behavesLikeATreeMapAndKeepsItsPast() {
        var random = new SplittableRandom(1);
        var model = new TreeMap<Integer, Integer>();
        var map = new PersistentMap<Integer, Integer>();
        for (int step = 0; step < 5000; step++) {
            PersistentMap<Integer, Integer> before = map;
            List<Integer> valuesBefore = List.copyOf(model.values());
            int key = random.nextInt(200);
            if (random.nextInt(3) == 0) {
                model.remove(key);
                map = map.without(key);
            } else {
                model.put(key, step);
                map = map.with(key, step);
            }
            assertThat(map.get(key)).isEqualTo(model.get(key));
            assertThat(map.values()).isEqualTo(List.copyOf(model.values()));
            assertThat(before.values()).isEqualTo(valuesBefore);
        }
    }

    @Test
    void sortedKeysDoNotMakeItDeep() {
        var map = new PersistentMap<Integer, Integer>();
        for (int key = 0; key < 200_000; key++) map = map.with(key, key);

        assertThat(map.values()).hasSize(200_000).isSorted();
    }
}
