package spool.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import spool.runtime.Refusal;

class LineReaderTest {
    @Test
    void linesEndWhereTheJdksDoHoweverTheInputArrives() {
        var random = new SplittableRandom(1);
        for (int round = 0; round < 2000; round++) {
            var text = new StringBuilder();
            random.ints(random.nextInt(20), 0, 5).forEach(i -> text.append("\r\na\0ÿ".charAt(i)));
            assertThat(read(text.toString(), 1 + random.nextInt(5)))
                    .isEqualTo(new BufferedReader(new StringReader(text.toString()))
                            .lines()
                            .toList());
        }
    }

    @Test
    void byteOrderMarkIsDroppedOnlyAtTheStart() {
        String mark = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);
        assertThat(read(mark + "a\n" + mark + "b", 1)).containsExactly("a", mark + "b");
    }

    @Test
    void lineLongerThanTheBufferArrivesWhole() {
        String line = "0123456789".repeat(90_000);
        assertThat(read("a\n" + line + "\nb", 65_536)).containsExactly("a", line, "b");
    }

    @Test
    void lineOverTheLimitIsRefusedByNumber() {
        assertThatThrownBy(() -> read("a\n" + "x".repeat(3_000_000), 65_536))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("Line 2 is over max.request.size");
    }

    private static List<String> read(String text, int bytesAtATime) {
        InputStream in = new ByteArrayInputStream(text.getBytes(ISO_8859_1)) {
            @Override
            public synchronized int read(byte[] into, int at, int length) {
                return super.read(into, at, Math.min(length, bytesAtATime));
            }
        };
        var reader = new LineReader(in, 1_000_000);
        var lines = new ArrayList<String>();
        while (!reader.hasEnded()) reader.read().forEach(line -> lines.add(new String(line, ISO_8859_1)));
        return lines;
    }
}
