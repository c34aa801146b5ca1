package dev.steward.ui.serverside;

import dev.steward.backup.Selection;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.profile.Secret;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.serverside.BackupOptions;
import dev.steward.serverside.Location;
import dev.steward.serverside.ServerRestoreGaps;
import dev.steward.serverside.ServerRestorer;
import dev.steward.serverside.ServerSide;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import dev.steward.ui.command.BackupCommands;
import dev.steward.ui.command.Command;
import dev.steward.ui.command.RestoreCommands;
import dev.steward.ui.model.FocusRequest;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.pipeline.PipelineFollowUp;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ConnectedDialog;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** Asks what the server is to back up or restore, and where its backup is. */
public final class StartViewModel extends ConnectedDialog {
    public enum Field {
        WHAT,
        EXCLUDED,
        PLACE,
        BASE,
        NEW_NAME,
        CLUSTER,
        ACCESS_KEY,
        SECRET_KEY
    }

    /** The fields as they stood when the user asked for the review. Nothing in them has been checked. */
    private record Typed(
            String what,
            String excluded,
            String place,
            String base,
            String newName,
            String cluster,
            String accessKey,
            Secret secretKey) {
        Location withKeys(String location) {
            return Location.parse(location).withKeys(accessKey, secretKey);
        }
    }

    final boolean restore;
    final BooleanProperty replace = new SimpleBooleanProperty();
    final FocusRequest<Field> focus = new FocusRequest<>();

    private final PlanReviews reviews;
    private final ServerRestorer restorer;
    private final Runnable afterwards;
    private final BiConsumer<String, Runnable> browser;
    private final Map<Field, StringProperty> fields = new EnumMap<>(Field.class);

    StartViewModel(
            PlanReviews reviews,
            ServerRestorer restorer,
            boolean restore,
            Runnable afterwards,
            BiConsumer<String, Runnable> browser) {
        super(reviews.context());
        this.browser = browser;
        this.reviews = reviews;
        this.restorer = restorer;
        this.restore = restore;
        this.afterwards = afterwards;
        field(Field.PLACE).set(Messages.of("start.diskBackups", restore ? "" : Times.stamp(clock().instant())));
    }

    public StringProperty field(Field field) {
        return fields.computeIfAbsent(field, absent -> new SimpleStringProperty(""));
    }

    public ObservableValue<Boolean> inS3() {
        return field(Field.PLACE).map(place -> place.strip().regionMatches(true, 0, "S3", 0, 2));
    }

    /** Leaves this form for the Backups page, which shows what the backup holds. */
    public void browse() {
        browser.accept(text(Field.PLACE), this::close);
    }

    /** The review shows any mistake in the form, which stays open beneath it. */
    public void review() {
        review(RestoreOptions.DEFAULT);
    }

    /** @param chosen what the user has answered to the refusals of a database's restore */
    private void review(RestoreOptions chosen) {
        var typed = new Typed(
                text(Field.WHAT),
                text(Field.EXCLUDED),
                text(Field.PLACE),
                text(Field.BASE),
                text(Field.NEW_NAME),
                text(Field.CLUSTER),
                text(Field.ACCESS_KEY),
                new Secret(text(Field.SECRET_KEY)));
        boolean replacing = replace.get();
        RestoreOptions options = replacing ? chosen.with(Action.REPLACE).orElseThrow() : chosen;
        PlanViewModel review = reviews.open(
                restore ? Messages.of("start.restoreOnServer") : Messages.of("start.backUpOnServer"),
                Messages.of("start.start"),
                job -> restore ? planRestore(typed, replacing, options, job) : planBackup(typed, job),
                plan -> command(typed, replacing, options, plan),
                afterwards);
        review.offer(offers(chosen)).afterSuccess(this::close);
        if (restore) {
            PipelineFollowUp.addTo(review, reviews, (plan, session) -> gapsAfter(typed, session));
        }
    }

    /** Only the restore of a database ends in this dialog. A copy leaves the pipelines' tables as they are. */
    private PipelineGaps gapsAfter(Typed typed, Session session) {
        return Selection.parse(typed.what).databases().stream()
                .filter(database -> List.of("", database).contains(typed.newName))
                .findFirst()
                .map(database -> new ServerRestoreGaps(
                                restorer, context.connection().tables(), session)
                        .afterDatabase(database, Location.parse(typed.place)))
                .orElse(PipelineGaps.NONE);
    }

    private RemedyOffers offers(RestoreOptions chosen) {
        boolean ofDatabase = restore && TableName.tryParse(text(Field.WHAT)).isEmpty();
        return RemedyOffers.NONE
                .on(Action.REPLACE, restore && !replace.get(), () -> {
                    replace.set(true);
                    review(chosen);
                })
                .on(Action.OTHER_NAME, restore, () -> focus.send(Field.NEW_NAME))
                .on(Action.OTHER_DATABASE, restore, () -> focus.send(Field.NEW_NAME))
                .on(Action.SINGLE_TABLE, restore, () -> focus.send(Field.WHAT))
                .on(Action.EXCLUDE, !restore, () -> focus.send(Field.EXCLUDED))
                .on(Action.ON_CLUSTER, () -> focus.send(Field.CLUSTER))
                .or(new RemedyOffers(choice -> chosen.with(choice.action())
                        .filter(next -> ofDatabase && !next.equals(chosen))
                        .map(next -> () -> review(next))));
    }

    /** What the backup would lack is a risk in the plan, which the user must tick. */
    private Plan planBackup(Typed typed, Job job) {
        Selection what = Selection.parse(typed.what);
        Selection excluded = Selection.parse(typed.excluded);
        if (!excluded.databases().isEmpty()) {
            throw new BadInput(Messages.of("start.onlyTablesAreExcluded"), Messages.of("start.writeDatabaseDotTable"));
        }
        var options = new BackupOptions(typed.base.isEmpty() ? null : typed.withKeys(typed.base), 0, true, true);
        var planner = new ServerSide(context.server(), new OnCluster(typed.cluster), job);
        return planner.backUp(what.without(excluded.tables()), typed.withKeys(typed.place), options)
                .plan();
    }

    /** What the copy of a table would expose is a risk in the plan, which the user must tick. */
    private Plan planRestore(Typed typed, boolean replacing, RestoreOptions options, Job job) {
        Selection what = Selection.parse(typed.what);
        if (what.databases().size() + what.tables().size() != 1) {
            throw new BadInput(Messages.of("start.serverRestoresOneTable"), Messages.of("start.nameOneSuchAs"));
        }
        Location place = typed.withKeys(typed.place);
        var cluster = new OnCluster(typed.cluster);
        if (what.tables().isEmpty()) {
            String database = what.databases().get(0);
            String target = typed.newName.isEmpty() ? database : typed.newName;
            var request = new ServerRestorer.Request(database, target, place, cluster, false, options, Set.of(), "");
            return restorer.database(request, context.server(), job).plan();
        }
        TableName source = what.tables().get(0);
        TableName target = typed.newName.isEmpty() ? source : TableName.parse(typed.newName);
        return restorer.table(source, target, replacing, true, place, cluster, context.server(), job)
                .plan();
    }

    /** Like this form, the command only starts a backup or the restore of a table. */
    private Command command(Typed typed, boolean replacing, RestoreOptions options, Plan plan) {
        Selection what = Selection.parse(typed.what);
        boolean sendsKeys = !typed.accessKey.isEmpty();
        String name = restore ? "server-side restore" : "server-side backup";
        Command command = BackupCommands.selecting(Command.of(name, BackupCommands.place(typed.place)), what)
                .option("--on-cluster", typed.cluster)
                .flag("--send-aws-keys", sendsKeys)
                .needing("AWS_ACCESS_KEY_ID", sendsKeys)
                .needing("AWS_SECRET_ACCESS_KEY", sendsKeys);
        if (!restore) {
            return command.each("--exclude", Selection.parse(typed.excluded).tables())
                    .option("--base", typed.base.isEmpty() ? null : BackupCommands.place(typed.base))
                    .flag("--apply-patches", true)
                    .ifRisky("--allow-incomplete", plan)
                    .flag("--no-wait", true);
        }
        command.option("--as", typed.newName);
        return what.tables().isEmpty()
                ? RestoreCommands.with(command, options)
                : command.flag("--replace", replacing)
                        .ifRisky("--accept-loss", plan)
                        .flag("--no-wait", true);
    }

    private String text(Field field) {
        return field(field).get().strip();
    }
}
