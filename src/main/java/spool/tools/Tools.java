package spool.tools;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import spool.config.Version;
import spool.protocol.ApiException;
import spool.runtime.Refusal;

/** Finds a tool by the name of its script, runs it, and turns its failure into one line and an exit code. */
public final class Tools {
    private Tools() {}

    /** The first argument names the tool. */
    public static void main(String[] args) {
        String name = args.length == 0 ? "" : args[0];
        System.exit(run(name, Arrays.copyOfRange(args, Math.min(1, args.length), args.length)));
    }

    /** @param toolName such as {@code kafka-topics}, with or without {@code .sh} */
    public static boolean exists(String toolName) {
        return named(toolName) != null;
    }

    /** Runs a tool on this process's standard streams, and returns its exit code once its threads have ended. */
    public static int run(String toolName, String[] args) {
        return run(
                toolName, List.of(args), new Terminal(System.in, new FileOutputStream(FileDescriptor.out), System.err));
    }

    static int run(String toolName, List<String> args, Terminal terminal) {
        try {
            try {
                dispatch(toolName, args, terminal);
            } finally {
                terminal.flush();
            }
            return 0;
        } catch (Terminal.ReaderLeft e) {
            return 0;
        } catch (Refusal | ApiException | UncheckedIOException e) {
            terminal.tell(e.getMessage());
            return 1;
        } finally {
            terminal.finish();
        }
    }

    private static void dispatch(String toolName, List<String> args, Terminal terminal) {
        Tool tool = named(toolName);
        if (tool == null) throw new Refusal("There is no tool named '" + toolName + "'");
        var arguments = Arguments.parse(tool.flags(), tool.commands(), args);
        if (arguments.has(Flag.HELP)) {
            terminal.println(Help.of(tool));
        } else if (arguments.has(Flag.VERSION)) {
            terminal.println(Version.text());
        } else {
            tool.run(arguments, terminal);
        }
    }

    private static Tool named(String name) {
        return switch (name.endsWith(".sh") ? name.substring(0, name.length() - ".sh".length()) : name) {
            case "kafka-topics" -> new TopicCommand();
            case "kafka-console-producer" -> new ConsoleProducer();
            case "kafka-console-consumer" -> new ConsoleConsumer();
            case "kafka-consumer-groups" -> new ConsumerGroupCommand();
            case "kafka-get-offsets" -> new GetOffsetShell();
            case "kafka-acls" -> new AclCommand();
            case "kafka-configs" -> new ConfigCommand();
            case "kafka-transactions" -> new TransactionsCommand();
            case "kafka-delete-records" -> new DeleteRecordsCommand();
            case "kafka-log-dirs" -> new LogDirsCommand();
            case "kafka-salvage-log" -> new SalvageCommand();
            case "kafka-dump-log" -> new DumpLog();
            case "kafka-storage" -> new StorageTool();
            case "kafka-metadata-quorum" -> new MetadataQuorumCommand();
            case "kafka-leader-election" -> new LeaderElectionCommand();
            default -> null;
        };
    }
}
