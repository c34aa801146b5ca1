package dev.steward.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.BadInput;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.of(
                        "'", "`", "\"", "\\", "$", "--", "/*", "*/", "?", ".", " ", "\n", "\0", "x", "41", "é", "😀",
                        "#")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1")
    void tokenizingLosesNothing(@ForAll("awkward") String text) {
        assertThat(Tokenizer.tokenize(text).stream().map(Token::text).collect(joining()))
                .isEqualTo(text);
    }

    @Property(seed = "2")
    void aQuotedValueIsOneTokenWithThatValue(@ForAll("awkward") String value) {
        assertThat(Tokenizer.tokenize(Quote.string(value)))
                .singleElement()
                .extracting(Token::value)
                .isEqualTo(value);
        assertThat(Tokenizer.tokenize(Quote.name(value)))
                .singleElement()
                .extracting(Token::value)
                .isEqualTo(value);
    }

    @Property(seed = "3")
    void aTableNameReadsBackFromItsOwnText(@ForAll("awkward") String database, @ForAll("awkward") String table) {
        var name = new TableName(database, table);
        assertThat(TableName.parse(name.toString())).isEqualTo(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "orders", "a.b.c", "my-db.t", "a.", "a.`b", "a.b; DROP TABLE c"})
    void rejectsWhatIsNoTableName(String text) {
        assertThatThrownBy(() -> TableName.parse(text))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("database.table");
    }

    @Test
    void bindsOnlyRealPlaceholders() {
        assertThat(Sql.of(
                                "SELECT '?', `?`, $$?$$, ? /* ? */ FROM ? WHERE x IN ?",
                                "it's ?",
                                new TableName("a b", "c`d"),
                                List.of(1, "x"))
                        .text())
                .isEqualTo("SELECT '?', `?`, $$?$$, 'it\\'s ?' /* ? */ FROM `a b`.`c\\`d` WHERE x IN (1, 'x')");
    }

    @Test
    void refusesAWrongNumberOfValues() {
        assertThatThrownBy(() -> Sql.of("? ?", 1)).hasMessageContaining("Too few");
        assertThatThrownBy(() -> Sql.of("?", 1, 2)).hasMessageContaining("Too many");
    }

    @Test
    void keepsForeignStringsOutOfPublicTextAndErrors() {
        Sql sql = Sql.of("CREATE TABLE t UUID ? ?", "u-1", Sql.foreign("ENGINE = MySQL('db:3306', 'hunter2')"));

        assertThat(sql.text()).contains("hunter2");
        assertThat(sql.toString()).isEqualTo("CREATE TABLE t UUID 'u-1' ENGINE = MySQL('…', '…')");
        assertThat(sql.scrub("Bad argument 'hunter2' of 'u-1'")).isEqualTo("Bad argument '…' of 'u-1'");
        assertThat(
                        sql.scrub(
                                "Syntax error: failed at position 9 (x): x, 'hunt. Expected one of: a. (SYNTAX_ERROR) (version 1)"))
                .isEqualTo("Syntax error: failed at position 9 (SYNTAX_ERROR) (version 1)");
    }

    @Test
    void decodesBytesThatAreNotUtf8AsEscapes() {
        assertThat(Quote.decode(new byte[] {'\'', (byte) 0xC3, (byte) 0xA9, (byte) 0xFF, (byte) 0xC3, '\''}))
                .isEqualTo("'é\\xFF\\xC3'");
    }

    @Test
    void keepsTheLoginOfAnAddressOutOfErrors() {
        assertThat(Sql.of("SELECT 1").scrub("Error from http://me:hun@ter2@h:81/a?token=hunter2 and 'ftp://h/b@c'"))
                .isEqualTo("Error from http://…@h:81/a?… and 'ftp://h/b@c'");
    }
}
