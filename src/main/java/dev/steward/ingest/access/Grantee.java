package dev.steward.ingest.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.journal.facts.AccountFacts;
import dev.steward.sql.Sql;
import dev.steward.storage.Digests;
import dev.steward.text.LowerCaseWord;
import java.util.List;
import java.util.Optional;

/** A user or a role. */
public record Grantee(Kind kind, String name) {

    public enum Kind implements LowerCaseWord {
        USER,
        ROLE
    }

    /** A user or role that exists. SQL cannot change one that is declared in the server's configuration. */
    record Stored(String id, boolean inConfiguration) {}

    public Grantee {
        if (name.isBlank()) {
            throw new BadInput("The " + kind.word() + " needs a name.", "Enter a name.");
        }
    }

    public static Grantee user(String name) {
        return new Grantee(Kind.USER, name);
    }

    public static Grantee role(String name) {
        return new Grantee(Kind.ROLE, name);
    }

    /** The names of all users, or of all roles. */
    public static List<String> all(Kind kind, Session session) {
        return session.strings(Sql.of("SELECT name FROM system." + kind.word() + "s ORDER BY name"));
    }

    static Grantee in(AccountFacts.NewAccount facts) {
        return facts.user().isEmpty() ? role(facts.role()) : user(facts.user());
    }

    /** Returns the name if the grantee is of this kind, and an empty string otherwise. */
    String nameAs(Kind wanted) {
        return kind == wanted ? name : "";
    }

    Sql sql() {
        return Sql.name(name);
    }

    /** For example {@code ROLE `name`}. */
    Sql withKeyword() {
        return Sql.of(kind + " ?", sql());
    }

    Optional<Stored> find(Session session) {
        return session.first(
                Sql.of("SELECT toString(id) AS uuid, storage FROM system." + kind.word() + "s WHERE name = ?", name),
                row -> new Stored(row.string("uuid"), row.string("storage").matches("users[._]xml")));
    }

    /** False if it is gone, or if another of the same name has taken its place. */
    boolean hasId(String id, Session session) {
        return find(session).filter(stored -> stored.id().equals(id)).isPresent();
    }

    Stored require(Session session) {
        return find(session)
                .orElseThrow(() -> new Failure(
                        "There is no " + this + ".",
                        all(kind, session).stream()
                                .filter(name::equalsIgnoreCase)
                                .findFirst()
                                .map(other -> "Names are case-sensitive: there is a " + kind.word() + " " + other + ".")
                                .orElse("Check its spelling.")));
    }

    /** The CREATE statement as the server shows it, without the password. */
    String definition(Session session) {
        return session.first(Sql.of("SHOW CREATE ?", withKeyword()), Row::firstString)
                .orElse("");
    }

    /** A hash that changes when the definition or the grants change. */
    String digest(Session session) {
        return Digests.sha256Of(
                (definition(session) + session.strings(Sql.of("SHOW GRANTS FOR ?", sql()))).getBytes(UTF_8));
    }

    /** For example "role reporting". */
    @Override
    public String toString() {
        return kind.word() + " " + name;
    }
}
