package dev.steward.meltano;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.meltano.exchange.StateImport;
import dev.steward.meltano.state.State;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StateImportTest {
    private static final String WRAPPED = "{\"singer_state\": {\"bookmarks\": {\"gr\\u00f6\\u00dfe\": 1.10}}}";
    private static final String HALVES = "{\"completed\": " + WRAPPED + ",\n\"partial\": {}}";

    @TempDir
    Path folder;

    static Stream<Arguments> singleStates() {
        return Stream.of(
                Arguments.of(WRAPPED, StateImport.Shape.WRAPPED),
                Arguments.of(HALVES, StateImport.Shape.HALVES),
                Arguments.of("{\"bookmarks\": {\"größe\": 1.10}}", StateImport.Shape.BARE));
    }

    @ParameterizedTest
    @MethodSource("singleStates")
    void eachShapeOfOneStateNeedsAnId(String text, StateImport.Shape shape) throws IOException {
        StateImport read = read(text.getBytes(UTF_8));

        assertThat(read.shape()).isEqualTo(shape);
        assertThat(read.under("a")).containsExactly(new State("a", WRAPPED, null));
        assertThatThrownBy(() -> read.under(null))
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal -> assertThat(refusal.remedy().actions()).containsExactly(Action.STATE_ID));
        assertThatThrownBy(() -> read.under("")).isInstanceOf(BadInput.class);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true"})
    void anExportReadsAlikeHoweverItWasSaved(Charset charset, boolean marked) throws IOException {
        String text = (marked ? "\uFEFF" : "") + ("{\"ä😀\":\n" + HALVES + "}\n").replace("\n", "\r\n");

        assertThat(read(text.getBytes(charset)).under(null)).containsExactly(new State("ä😀", WRAPPED, null));
    }

    @Test
    void anExportRefusesAnIdAndOffersAPatternInstead() throws IOException {
        StateImport read = read(("{\"a\": " + HALVES + "}").getBytes(UTF_8));

        assertThatThrownBy(() -> read.under("b"))
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal -> assertThat(refusal.remedy().actions()).containsExactly(Action.STATE_PATTERN));
    }

    @Test
    void utf16WithoutAMarkIsRefusedAndNotGuessed() {
        assertThatThrownBy(() -> read(HALVES.getBytes(StandardCharsets.UTF_16LE)))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("UTF-16 without a byte-order mark");
    }

    @Test
    void aFolderNamesItsStatesEvenAsWindowsDoes() throws IOException {
        for (String name : List.of(
                "prod:a-to-b",
                "team/nightly",
                Base64.getEncoder().encodeToString("dev:a-to-b".getBytes(UTF_8)),
                "jobs")) {
            Files.writeString(Files.createDirectories(folder.resolve(name)).resolve("state.json"), HALVES);
        }

        assertThat(StateImport.read(folder, Job.unwatched()).under(null))
                .extracting(State::stateId)
                .containsExactlyInAnyOrder("prod:a-to-b", "team/nightly", "dev:a-to-b", "jobs");
        assertThat(StateImport.read(folder.resolve("jobs/state.json"), Job.unwatched())
                        .suggestedId())
                .isEqualTo("jobs");
    }

    @Test
    void aMistakeIsLocated() {
        assertThatThrownBy(() -> read("{\r\n  \"a\": {\"completed\": {},}\r\n}".getBytes(UTF_8)))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll("input.json", "line 2", "column 25");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{} {}",
                "{\"a\": {\"completed\": {}}, \"a\": {\"partial\": {}}}",
                "{\"a\": {\"completed\": \"{}\"}}",
                "{\"a\": {\"completed\": {}, \"more\": {}}}"
            })
    void whatIsNoStateFileIsRejected(String text) {
        assertThatThrownBy(() -> read(text.getBytes(UTF_8)))
                .isInstanceOfAny(BadInput.class, Refusal.class)
                .hasMessageContaining("input.json");
    }

    private StateImport read(byte[] content) throws IOException {
        return StateImport.read(Files.write(folder.resolve("input.json"), content), Job.unwatched());
    }
}
