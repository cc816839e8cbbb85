package spool.tools;

import java.util.List;

/** One console command. It fails by throwing a {@link Refusal} or an {@link ApiException}. */
interface Tool {
    /** A sentence for the top of the help. */
    String purpose();

    /** The words, one of which says what to do. Most tools say it with a flag, and have none. */
    default List<String> commands() {
        return List.of();
    }

    /** All but {@code --help} and {@code --version}. */
    List<Flag> flags();

    void run(Arguments arguments, Terminal terminal);
}
