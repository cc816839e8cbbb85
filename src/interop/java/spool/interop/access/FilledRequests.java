package spool.interop.access;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import spool.interop.Schemas;
import spool.protocol.Api;
import spool.protocol.Message;

/** Makes a request for any API, with one item in each list. Fields get their values by name, or keep their defaults. */
record FilledRequests(Map<String, Object> values) {
    FilledRequests with(String field, Object value) {
        var more = new HashMap<>(values);
        more.put(field, value);
        return new FilledRequests(more);
    }

    Message of(Api<?, ?> api) {
        return (Message) fill(Schemas.constant(api.getClass().getName() + "$Request", "DEFAULT")
                .getClass());
    }

    private Object fill(Class<?> type) {
        RecordComponent[] fields = type.getRecordComponents();
        Object defaults = Schemas.constant(type.getName(), "DEFAULT");
        var arguments = new Object[fields.length];
        try {
            for (int i = 0; i < fields.length; i++) {
                arguments[i] = valueOf(fields[i], fields[i].getAccessor().invoke(defaults));
            }
            return type.getConstructors()[0].newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private Object valueOf(RecordComponent field, Object byDefault) {
        Object given = values.get(field.getName());
        if (!(field.getGenericType() instanceof ParameterizedType list)) {
            return values.containsKey(field.getName()) ? given : byDefault;
        }
        if (values.containsKey(field.getName()) && (given == null || given instanceof List)) return given;
        var item = (Class<?>) list.getActualTypeArguments()[0];
        if (item.isRecord()) return List.of(fill(item));
        if (item.isInstance(given)) return List.of(given);
        return item == Integer.class ? List.of(0) : byDefault;
    }
}
