package dev.steward.restore.step;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.schema.AsideNames;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.RowPolicies;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/**
 * Creates the database in which Steward builds tables and sets them aside. A grant on all databases would reach it, so it gets
 * a row policy that denies all rows to everyone but the users who restore, where the server lets this user create one.
 */
public record WorkDatabase(OnCluster cluster) implements Step {

    private static final Sql NAME = Sql.name(AsideNames.DATABASE);
    private static final String DENIAL = "steward_denies_all";

    /** Whether what lies there attached is closed even to users who may read every database. */
    public static boolean canDenyReading(Session session) {
        Sql writable = Sql.of(
                "SELECT 1 FROM system.user_directories WHERE type IN ('local_directory', 'replicated', 'memory')");
        return !session.lacksGrant(Sql.of("CREATE ROW POLICY ON ?.*", NAME))
                && ServerFailure.unlessDenied(() -> session.exists(writable)).orElse(false);
    }

    @Override
    public String description() {
        return "Create the database " + AsideNames.DATABASE + ", unless it exists";
    }

    @Override
    public Sql sql() {
        return Sql.of("CREATE DATABASE IF NOT EXISTS ??", NAME, cluster);
    }

    /** This user is let in first, so that a failure between the two cannot lock it out. */
    public List<Sql> policies(String user) {
        String creating = "CREATE ROW POLICY IF NOT EXISTS ?? ON ?.* USING ? TO ?";
        return List.of(
                Sql.of(creating, Sql.name("steward_admits_" + user), cluster, NAME, 1, Sql.name(user)),
                Sql.of(creating, Sql.name(DENIAL), cluster, NAME, 0, Sql.of("ALL")));
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.CreateWorkDatabase();
    }

    @Override
    public boolean isPreparation() {
        return true;
    }

    @Override
    public void check(Session session) {
        session.requireGrant(
                Sql.of("CREATE DATABASE, CREATE TABLE, DROP TABLE, SELECT, INSERT, ALTER TABLE ON ?.*", NAME));
    }

    @Override
    public void apply(Session session) {
        session.execute(sql());
        String user = session.server().info().user();
        if (canDenyReading(session)) {
            policies(user).forEach(session::execute);
        } else if (isShutOut(user, session)) {
            throw new Refusal(
                    "A row policy hides the rows in " + AsideNames.DATABASE + " from user " + user
                            + ", so the work could not be checked.",
                    "Ask an administrator to run: " + policies(user).get(0).text());
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return new LiveSchema(session)
                .database(AsideNames.DATABASE)
                .filter(found -> !isShutOut(session.server().info().user(), session))
                .map(found -> Effect.asPlanned());
    }

    private static boolean isShutOut(String user, Session session) {
        List<String> names = RowPolicies.read(session).stream()
                .flatMap(policies -> policies.on(new TableName(AsideNames.DATABASE, "")).stream())
                .map(RowPolicies.Policy::name)
                .toList();
        return names.contains(DENIAL) && !names.contains("steward_admits_" + user);
    }
}
