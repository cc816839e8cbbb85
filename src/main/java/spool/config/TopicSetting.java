package spool.config;

import java.util.List;
import java.util.Map;

/** A topic's setting, and the broker's settings that give its default, most specific first. */
public record TopicSetting<T>(Setting<T> setting, List<Synonym> synonyms) {
    /** @param scale turns the synonym's unit into the topic's, such as hours into milliseconds */
    public record Synonym(String name, long scale) {}

    public String name() {
        return setting.name();
    }

    /** The declaration of one of its synonyms, as a broker setting. */
    Setting<T> onBroker(Synonym synonym) {
        boolean isFirst = synonym == synonyms.get(0);
        return new Setting<>(synonym.name, setting.type(), isFirst ? setting.defaultText() : null, setting.doc());
    }

    /** The text that a broker's settings give this one, in the topic's unit, or null if they say nothing. */
    String textFrom(Map<String, String> broker) {
        for (Synonym synonym : synonyms) {
            String text = broker.get(synonym.name);
            if (text == null) continue;
            if (synonym.scale == 1) return text;
            long value = Long.parseLong(text.strip());
            return Long.toString(value < 0 ? -1 : Math.min(value, Long.MAX_VALUE / synonym.scale) * synonym.scale);
        }
        return null;
    }
}
