package spool.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import spool.runtime.Disk;
import spool.runtime.Refusal;

/** Reads settings as people save them: UTF-8, with or without a byte-order mark, any line ending, stray spaces. */
public final class PropertiesFile {
    private static final char BYTE_ORDER_MARK = 0xfeff;

    private PropertiesFile() {}

    public static SortedMap<String, String> read(Disk disk, Path path) {
        if (!disk.exists(path)) throw new Refusal("Can't read " + path + ": there is no such file");
        try {
            return parse(disk.readAll(path));
        } catch (UncheckedIOException | IllegalArgumentException e) {
            throw new Refusal("Can't read " + path + ": " + e.getMessage(), e);
        }
    }

    /** Throws {@link IllegalArgumentException} if the bytes are no properties file. */
    public static SortedMap<String, String> parse(byte[] contents) {
        var properties = new Properties();
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(contents)).toString();
            properties.load(new StringReader(text.indexOf(BYTE_ORDER_MARK) == 0 ? text.substring(1) : text));
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("it is not UTF-8 text", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        var settings = new TreeMap<String, String>();
        for (String name : properties.stringPropertyNames()) {
            // A value that is all white space was written with escapes, as in key.separator=\t, and so is meant.
            String value = properties.getProperty(name);
            settings.put(name, value.isBlank() ? value : value.strip());
        }
        return settings;
    }
}
