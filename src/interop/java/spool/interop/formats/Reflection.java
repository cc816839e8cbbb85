package spool.interop.formats;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Calls into classes that can't be named in source, because two releases of each are loaded. */
final class Reflection {
    private record Signature(Class<?> type, String name, int parameterCount) {}

    private static final Map<Signature, Optional<Method>> METHODS = new ConcurrentHashMap<>();

    private Reflection() {}

    interface Step<T> {
        T take() throws ReflectiveOperationException;
    }

    static <T> T unchecked(Step<T> step) {
        try {
            return step.take();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e.getCause() == null ? e : e.getCause());
        }
    }

    static Optional<Method> method(Class<?> type, String name, int parameterCount) {
        return METHODS.computeIfAbsent(
                new Signature(type, name, parameterCount),
                key -> Arrays.stream(type.getMethods())
                        .filter(method -> method.getName().equals(name) && method.getParameterCount() == parameterCount)
                        .findFirst());
    }

    /** Given a class as its target, calls a static method. */
    static Object call(Object target, String name, Object... arguments) {
        Class<?> type = target instanceof Class<?> itself ? itself : target.getClass();
        Method method = method(type, name, arguments.length)
                .orElseThrow(() -> new IllegalStateException(type + " has no " + name));
        return unchecked(() -> method.invoke(target, arguments));
    }

    static Object create(Class<?> type, Object... arguments) {
        Constructor<?> constructor = Arrays.stream(type.getConstructors())
                .filter(candidate -> candidate.getParameterCount() == arguments.length)
                .findFirst()
                .orElseThrow();
        return unchecked(() -> constructor.newInstance(arguments));
    }
}
