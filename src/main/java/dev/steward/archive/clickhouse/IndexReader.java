package dev.steward.archive.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.files.MalformedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import java.util.MissingResourceException;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** Parses the XML of an index as a stream, and checks every name in it. */
final class IndexReader {
    static final String INDEX = ".backup";
    private static final String NOT_XML = "is cut short, or is not XML";
    private static final int LONGEST_TEXT = 16_384;
    private static final int MOST_FIELDS = 100;
    private static final Pattern CHECKSUM = Pattern.compile("\\p{XDigit}{32}");
    private static final Pattern SIZE = Pattern.compile("\\d{1,15}");

    /** The folder of a projection. It is never the first segment, where Windows would take a colon for a drive. */
    private static final Pattern PROJECTION = Pattern.compile("/[^/\\\\\\p{Cntrl}]+\\.proj/(?=[^/]+\\z)");

    /** Each method returns whether to read on. */
    interface Visitor {
        boolean header(IndexHeader header);

        boolean file(IndexedFile file);
    }

    private final XMLStreamReader xml;
    private final Map<String, String> shared = new HashMap<>();

    private IndexReader(XMLStreamReader xml) {
        this.xml = xml;
    }

    static void read(InputStream in, Visitor visitor) throws IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        try {
            new IndexReader(factory.createXMLStreamReader(
                            new InputStreamReader(CloseShieldInputStream.wrap(in), UTF_8)))
                    .read(visitor);
        } catch (XMLStreamException e) {
            // The parser's own message may quote the file, which may hold a key.
            throw e.getNestedException() instanceof IOException reading ? reading : new MalformedFile(NOT_XML);
        } catch (MissingResourceException e) {
            // The JDK lacks the message for some faults in a document type.
            throw new MalformedFile(NOT_XML);
        }
    }

    private void read(Visitor visitor) throws XMLStreamException, MalformedFile {
        if (!enters() || !xml.getLocalName().equals("config")) {
            throw new MalformedFile("is not the index of a backup");
        }
        Map<String, String> header = fields();
        boolean hasContents = xml.isStartElement();
        if (!visitor.header(IndexHeader.of(header))) {
            return;
        }
        if (!hasContents) {
            throw new MalformedFile("has no list of files");
        }
        while (enters()) {
            if (!visitor.file(fileOf(fields()))) {
                return;
            }
        }
        // Only at its end does the parser find that the file is cut, and a zip check its CRC.
        while (xml.hasNext()) {
            xml.next();
        }
    }

    /** Reads elements that hold only text, up to the end of their parent or the start of the list of files. */
    private Map<String, String> fields() throws XMLStreamException, MalformedFile {
        var fields = new HashMap<String, String>();
        while (enters() && !xml.getLocalName().equals("contents")) {
            String name = xml.getLocalName();
            var text = new StringBuilder();
            while (xml.next() != XMLStreamConstants.END_ELEMENT) {
                if (!xml.isCharacters()
                        || text.append(xml.getText()).length() > LONGEST_TEXT
                        || fields.size() > MOST_FIELDS) {
                    throw new MalformedFile("has an element that no index has");
                }
            }
            fields.put(name, text.toString());
        }
        return fields;
    }

    private boolean enters() throws XMLStreamException {
        return xml.nextTag() == XMLStreamConstants.START_ELEMENT;
    }

    private IndexedFile fileOf(Map<String, String> fields) throws MalformedFile {
        String name = checked(fields.getOrDefault("name", ""));
        Fingerprint whole = fingerprintOf(name, fields.getOrDefault("size", ""), fields.getOrDefault("checksum", ""));
        Fingerprint inBase = fields.containsKey("base_size")
                ? fingerprintOf(
                        name,
                        fields.getOrDefault("base_size", ""),
                        fields.getOrDefault("base_checksum", fields.getOrDefault("checksum", "")))
                : isSet(fields.get("use_base")) ? whole : Fingerprint.EMPTY;
        if (inBase.size() > whole.size()) {
            throw new MalformedFile("takes more of " + name + " from its base than that file has");
        }
        String dataFile = fields.get("data_file");
        int leaf = name.lastIndexOf('/') + 1;
        return new IndexedFile(
                share(name.substring(0, leaf)),
                share(name.substring(leaf)),
                whole,
                inBase,
                dataFile == null ? "" : share(checked(dataFile)),
                isSet(fields.get("encrypted_by_disk")));
    }

    private String share(String text) {
        return shared.computeIfAbsent(text, first -> first);
    }

    private static boolean isSet(@Nullable String flag) {
        return "true".equals(flag) || "1".equals(flag);
    }

    private static Fingerprint fingerprintOf(String name, String size, String checksum) throws MalformedFile {
        // An empty file has no checksum.
        if (!SIZE.matcher(size).matches()
                || !(Long.parseLong(size) > 0 ? CHECKSUM.matcher(checksum).matches() : checksum.matches("0*"))) {
            throw new MalformedFile("gives no valid size and checksum for " + name);
        }
        return Fingerprint.of(Long.parseLong(size), checksum);
    }

    /** The server escapes all but a few ASCII characters in the names that it writes, except in the name of a projection. */
    private static String checked(String name) throws MalformedFile {
        String between = "/" + name + "/";
        String escaped = name.contains(".proj/") ? PROJECTION.matcher(name).replaceFirst("/") : name;
        if (between.contains("//")
                || between.contains("/./")
                || between.contains("/../")
                || escaped.chars()
                        .anyMatch(letter -> letter < ' ' || letter > '~' || letter == '\\' || letter == ':')) {
            throw new MalformedFile("lists a file under a name that no file of a backup can have");
        }
        return name;
    }
}
