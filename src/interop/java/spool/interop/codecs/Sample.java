package spool.interop.codecs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Random;

/** Kinds of data, each made from a seed. */
enum Sample {
    /** Words of very uneven frequency, some of them not ASCII. */
    TEXT {
        @Override
        byte[] piece(Random random) {
            var word = new Random((long) Math.pow(5000, random.nextDouble()) * 0x9E3779B97F4A7C15L);
            var text = new StringBuilder();
            for (int left = 2 + word.nextInt(8); left > 0; left--) {
                text.append(LETTERS.charAt((int) (LETTERS.length() * Math.pow(word.nextDouble(), 2))));
            }
            return text.append(random.nextInt(12) == 0 ? ".\n" : " ").toString().getBytes(UTF_8);
        }
    },
    JSON {
        @Override
        byte[] piece(Random random) {
            String event = "{\"id\":\"" + Long.toHexString(random.nextLong()) + "\",\"user\":" + random.nextInt(100_000)
                    + ",\"isNew\":" + random.nextBoolean() + ",\"query\":\""
                    + new String(TEXT.piece(random), UTF_8).trim()
                    + "\",\"price\":{\"cents\":" + random.nextInt(5000) + ",\"currency\":\"EUR\"}}\n";
            return event.getBytes(UTF_8);
        }
    },
    RANDOM {
        @Override
        byte[] piece(Random random) {
            var bytes = new byte[1 + random.nextInt(1000)];
            random.nextBytes(bytes);
            return bytes;
        }
    },
    /** Short patterns, repeated a few times or very many: matches that overlap themselves. */
    REPETITIVE {
        @Override
        byte[] piece(Random random) {
            var bytes = new byte[(int) Math.pow(300_000, random.nextDouble())];
            int period = 1 + random.nextInt(20);
            for (int i = 0; i < bytes.length; i++) bytes[i] = i < period ? (byte) random.nextInt() : bytes[i - period];
            return bytes;
        }
    },
    /** All 256 values, the high ones very seldom: deep Huffman trees, and few matches. */
    SKEWED {
        @Override
        byte[] piece(Random random) {
            var bytes = new byte[100];
            for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) (-12 * Math.log(1 - random.nextDouble()));
            return bytes;
        }
    },
    /** Stretches of all the others, so that one block differs from the next. */
    MIXED {
        @Override
        byte[] piece(Random random) {
            return values()[random.nextInt(ordinal())].make((int) Math.pow(200_000, random.nextDouble()), random);
        }
    };

    private static final String LETTERS = "etaoinshrdlcumwfgypbvkjxqzéü차";

    abstract byte[] piece(Random random);

    byte[] make(int size, Random random) {
        var bytes = ByteBuffer.allocate(size);
        while (bytes.hasRemaining()) {
            byte[] piece = piece(random);
            bytes.put(piece, 0, Math.min(piece.length, bytes.remaining()));
        }
        return bytes.array();
    }
}
