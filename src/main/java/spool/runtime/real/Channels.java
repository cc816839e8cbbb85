package spool.runtime.real;

import java.io.Closeable;
import java.io.IOException;

/** What every kind of channel needs. */
final class Channels {
    private Channels() {}

    /** Nothing can be done about a close that fails, and durability never rests on one: flushes report their own. */
    static void closeQuietly(Closeable channel) {
        try {
            channel.close();
        } catch (IOException ignored) {
            // The descriptor is released either way.
        }
    }
}
