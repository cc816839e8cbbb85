package spool.labs;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import spool.runtime.Disk;
import spool.runtime.DiskFile;
import spool.runtime.Loop;
import spool.runtime.Reactor;
import spool.runtime.Socket;
import spool.runtime.World;

/**
 * Stands between a node and its {@link World}, and follows one request. The trail starts when a socket gives up bytes
 * that hold a certain word, and goes on in every task that is posted along it, to whichever thread.
 */
final class Spy {
    /** @param caller the class that called the seam */
    record Step(long atNanos, String thread, String caller, String method, String what) {}

    private static final Set<Class<?>> SEAMS =
            Set.of(World.class, Loop.class, Reactor.class, Executor.class, Disk.class, DiskFile.class);

    /** They only pass a call on, so the class that called them is the one to name. */
    private static final Set<String> GO_BETWEENS =
            Set.of("SegmentFile", "DiskSpace", "DirectoryHealth", "FrameFile", "Payload");

    private final String word;
    private final Set<String> wakers;
    private final BlockingQueue<Step> steps = new LinkedBlockingQueue<>();
    private final ThreadLocal<Boolean> isOnTrail = ThreadLocal.withInitial(() -> false);
    private final Map<Object, Object> proxies = Collections.synchronizedMap(new IdentityHashMap<>());

    /** @param wakers classes whose tasks take up the trail again, for a request that has been waiting */
    Spy(String word, Set<String> wakers) {
        this.word = word;
        this.wakers = wakers;
    }

    World on(World world) {
        return wrap(World.class, world, null);
    }

    /** Waits for the next call of this method along the trail, and returns the steps up to it. */
    List<Step> stepsUntil(String method, String caller) throws InterruptedException {
        var taken = new ArrayList<Step>();
        while (true) {
            Step step = steps.poll(1, TimeUnit.MINUTES);
            if (step == null) throw new IllegalStateException(caller + " never called " + method + " after " + taken);
            taken.add(step);
            if (step.method().equals(method) && step.caller().equals(caller)) return taken;
        }
    }

    private <T> T wrap(Class<T> seam, Object real, String threadName) {
        return seam.cast(proxies.computeIfAbsent(
                real,
                absent -> Proxy.newProxyInstance(
                        Spy.class.getClassLoader(), new Class<?>[] {seam}, new Seam(real, threadName))));
    }

    private Runnable along(boolean isFollowed, Runnable task) {
        return () -> {
            isOnTrail.set(isFollowed);
            task.run();
            isOnTrail.set(false);
        };
    }

    private void note(long atNanos, String method, String what) {
        steps.add(new Step(atNanos, Thread.currentThread().getName(), caller(), method, what));
    }

    private static String caller() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .filter(name -> name.startsWith("spool.")
                                && !name.startsWith("spool.labs.")
                                && !name.startsWith("spool.runtime."))
                        .map(name -> name.substring(name.lastIndexOf('.') + 1).split("\\$")[0])
                        .filter(name -> !GO_BETWEENS.contains(name))
                        .findFirst()
                        .orElse(""));
    }

    private final class Seam implements InvocationHandler {
        private final Object real;
        private final String threadName; // Null unless it is a loop or a pool.

        Seam(Object real, String threadName) {
            this.real = real;
            this.threadName = threadName;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
            String name = method.getName();
            Object[] args = given == null ? new Object[0] : given.clone();
            for (int i = 0; i < args.length; i++) args[i] = passOn(name, args[i]);
            // Noted first, or the other thread's steps might come before it.
            if (name.equals("execute") && isFollowed()) note(System.nanoTime(), name, "posts a task to " + threadName);
            String what = isOnTrail.get() ? describe(name, args) : null;
            long atNanos = System.nanoTime();
            Object result = call(method, args);
            if (real instanceof Socket && name.equals("read") && hasWord((ByteBuffer) args[0], (int) result)) {
                isOnTrail.set(true);
                what = "reads " + result + " bytes from the socket";
            }
            if (what != null) note(atNanos, name, what);
            if (!SEAMS.contains(method.getReturnType())) return result;
            return wrap(method.getReturnType(), result, name.startsWith("start") ? "spool-" + args[0] : null);
        }

        private Object call(Method method, Object[] args) throws Throwable {
            try {
                return method.invoke(real, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }

        private boolean isFollowed() {
            return isOnTrail.get() || (!wakers.isEmpty() && wakers.contains(caller()));
        }

        @SuppressWarnings("unchecked") // Reactor.accept takes a consumer of sockets.
        private Object passOn(String method, Object argument) {
            if (argument == null) return null;
            if (Proxy.isProxyClass(argument.getClass())) return ((Seam) Proxy.getInvocationHandler(argument)).real;
            if (argument instanceof Runnable task) return along(!method.equals("schedule") && isFollowed(), task);
            if (argument instanceof Socket.Events events) return endingTrails(events);
            if (method.equals("accept") && argument instanceof Consumer<?> onAccepted) {
                return (Consumer<Socket>)
                        socket -> ((Consumer<Socket>) onAccepted).accept(wrap(Socket.class, socket, null));
            }
            return argument;
        }

        private Socket.Events endingTrails(Socket.Events events) {
            return new Socket.Events() {
                @Override
                public void onReadable() {
                    along(false, events::onReadable).run();
                }

                @Override
                public void onWritable() {
                    events.onWritable();
                }
            };
        }

        private boolean hasWord(ByteBuffer filled, int count) {
            return count > 0
                    && StandardCharsets.ISO_8859_1
                            .decode(filled.slice(filled.position() - count, count))
                            .toString()
                            .contains(word);
        }

        /** Null for a call that is not worth a line. */
        private String describe(String method, Object[] args) {
            if (real instanceof DiskFile file) {
                return switch (method) {
                    case "read" -> "reads " + sizeOf((ByteBuffer) args[0]) + " bytes of " + nameOf(file);
                    case "write" -> "writes " + sizeOf((ByteBuffer[]) args[1]) + " bytes to " + nameOf(file);
                    case "flush" -> "flushes " + nameOf(file);
                    default -> null;
                };
            }
            return switch (method) {
                case "write" -> "writes " + sizeOf((ByteBuffer) args[0]) + " bytes to the socket";
                case "transfer" ->
                    "transfers " + args[2] + " bytes from " + nameOf((DiskFile) args[0]) + " to the socket";
                case "schedule" -> "sets a timer for " + args[0] + " ms";
                default -> null;
            };
        }
    }

    private static int sizeOf(ByteBuffer... buffers) {
        return Stream.of(buffers).mapToInt(ByteBuffer::remaining).sum();
    }

    private static String nameOf(DiskFile file) {
        return file.path().getFileName().toString().replaceFirst("^0+(?=\\d)", "");
    }
}
