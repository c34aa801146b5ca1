package dev.steward.restore.compare;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.schema.Definers;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Whether the server has the users with whose grants the restored views are to run. They are read when first needed. */
public final class DefinerCheck {
    private final String substitute;
    private final Predicate<String> isCreated;
    private final Session session;

    private @Nullable Predicate<String> isMissing;

    /** The substitute is empty if the user has named none. The predicate knows the users that the same plan creates. */
    public DefinerCheck(String substitute, Predicate<String> isCreated, Session session) {
        this.isCreated = isCreated;
        this.substitute = substitute;
        this.session = session;
    }

    /** With the substitute in the place of a definer that the server lacks. */
    Noted<Definition> fit(ObjectId id, Definition definition) {
        Optional<String> missing = missingIn(definition).filter(any -> !substitute.isEmpty());
        if (missing.isPresent() && lacks(substitute)) {
            throw new BadInput("The server has no user " + substitute + ".", "Name one of its users as the definer.");
        }
        return missing.map(user -> Noted.of(
                        Definers.with(definition, substitute),
                        Note.info(id + " runs as " + substitute + ", in the place of " + user + ".")))
                .orElse(Noted.of(definition));
    }

    Optional<Failure> obstacleFor(RestoreItem object) {
        return missingIn(object.definition())
                .map(user -> new Failure(
                        object.target() + " has the definer " + user
                                + ", and the server has no such user. It is left out.",
                        Remedy.of("Create that user, or choose another definer.", Action.OTHER_DEFINER)));
    }

    private Optional<String> missingIn(Definition definition) {
        return definition.body().contains("DEFINER") ? Definers.of(definition).filter(this::lacks) : Optional.empty();
    }

    /** Where the users cannot be listed, the server has the last word, unless a substitute shows that the definers are known to be missing. */
    private boolean lacks(String user) {
        if (isMissing == null) {
            isMissing = ServerFailure.unlessDenied(() -> session.strings(Sql.of("SELECT name FROM system.users")))
                    .<Predicate<String>>map(users -> name -> !users.contains(name))
                    .orElse(name -> !substitute.isEmpty() && !name.equals(substitute));
        }
        return isMissing.test(user) && !isCreated.test(user);
    }
}
