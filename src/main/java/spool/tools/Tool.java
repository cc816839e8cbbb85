package spool.tools;

import java.util.List;

/** One console command. It fails by throwing a {@link Refusal} or an {@link ApiException}. */
interface Tool {
    /** A sentence for the top of the help. */
    String purpose();

    /** All but {@code --help} and {@code --version}. */
    List<Flag> flags();

    void run(Arguments arguments, Terminal terminal);
}
