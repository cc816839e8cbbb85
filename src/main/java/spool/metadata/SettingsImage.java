package spool.metadata;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import spool.config.ConfigResource;
import spool.metadata.MetadataRecord.SettingValue;
import spool.metadata.MetadataRecord.SettingsChanged;

/** All that has been set on one resource while the cluster ran. */
public record SettingsImage(ConfigResource resource, SortedMap<String, String> values) {
    static SettingsImage of(SettingsChanged record) {
        ConfigResource.Type type =
                ConfigResource.Type.withId(record.resourceType()).orElseThrow();
        return new SettingsImage(new ConfigResource(type, record.resourceName()), toMap(record.settings()));
    }

    public MetadataRecord toRecord() {
        return new SettingsChanged(resource.type().id(), resource.name(), toList(values));
    }

    static SortedMap<String, String> toMap(List<SettingValue> settings) {
        var map = new TreeMap<String, String>();
        for (SettingValue setting : settings) map.put(setting.name(), setting.value());
        return Collections.unmodifiableSortedMap(map);
    }

    static List<SettingValue> toList(SortedMap<String, String> settings) {
        var list = new ArrayList<SettingValue>();
        settings.forEach((name, text) -> list.add(new SettingValue(name, text)));
        return list;
    }
}
