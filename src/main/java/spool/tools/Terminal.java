package spool.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import spool.runtime.Refusal;
import spool.runtime.real.ConsoleLogger;

/** A tool's standard streams. Output is buffered until {@link #flush}, and a failure to write it is never ignored. */
final class Terminal {
    private static final int BUFFER_BYTES = 64 * 1024;

    /** Whoever read our output has closed the pipe, as {@code head} does. That ends a tool, but is no failure. */
    static final class ReaderLeft extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;

    Terminal(InputStream in, OutputStream out, PrintStream err) {
        this.in = in;
        this.out = new BufferedOutputStream(out, BUFFER_BYTES);
        this.err = err;
    }

    InputStream in() {
        return in;
    }

    void write(byte[] bytes) {
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw explain(e);
        }
    }

    void print(String text) {
        write(text.getBytes(UTF_8));
    }

    void println(String line) {
        print(line + "\n");
    }

    void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Writes one line to standard error. */
    void tell(String line) {
        err.println(ConsoleLogger.oneLine(line));
    }

    Logger logger() {
        return new ConsoleLogger(err, Level.WARNING);
    }

    private static RuntimeException explain(IOException e) {
        return "Broken pipe".equals(e.getMessage())
                ? new ReaderLeft()
                : new Refusal("Can't write to standard output: " + e.getMessage(), e);
    }
}
