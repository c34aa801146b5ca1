package dev.steward.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import org.junit.jupiter.api.Test;

class SavedPartitionTest {
    /** Journals hold a digest of this text, and a restore resumes only if the digest is the same. */
    @Test
    void itsJsonIsExactlyAsReleased() throws InvalidJson {
        var counted = new SavedPartition("202601", "é", 3, 40, "1_2", -2L);
        String text = """
                {"partition":"202601","label":"\\u00e9","rows":3,"bytes":40,"mark":"1_2","fingerprint":"fffffffffffffffe"}""";
        var uncounted = new SavedPartition("", "", SavedPartition.UNCOUNTED, 0, "", null);
        String uncountedText = """
                {"partition":"","label":"","rows":-1,"bytes":0,"mark":"","fingerprint":null}""";

        assertThat(JsonWriter.compact(counted.toJson())).isEqualTo(text);
        assertThat(SavedPartition.fromJson(JsonReader.read(text))).isEqualTo(counted);
        assertThat(JsonWriter.compact(uncounted.toJson())).isEqualTo(uncountedText);
        assertThat(SavedPartition.fromJson(JsonReader.read(uncountedText))).isEqualTo(uncounted);
    }
}
