package dev.steward.ui.restore;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.backup.BackupItem;
import dev.steward.failure.Action;
import dev.steward.restore.compare.DependencyGraph;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.request.Permission;
import dev.steward.schema.ObjectId;
import dev.steward.text.Amounts;
import dev.steward.ui.connect.ConnectViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.objects.ObjectTree;
import dev.steward.ui.screen.ConnectedDialog;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/**
 * The wizard's first two steps: what to restore, and where to. The plan's dialog does the review, the run and the
 * result.
 */
public final class RestoreViewModel extends ConnectedDialog {
    public enum Page {
        PICK,
        TARGET
    }

    /** An object, between what it needs and what depends on it. */
    public record Dependencies(List<ObjectId> needs, ObjectId object, List<ObjectId> dependents) {}

    final ObjectProperty<Page> page = new SimpleObjectProperty<>(Page.PICK);
    final ObjectTree tree = new ObjectTree();
    final Loadable<Dependencies> dependencies = loadable();
    final TargetViewModel target;

    private final RestoreWizard wizard;
    private final Backup backup;
    private final Map<ObjectId, Presence> presence;
    private final List<BackupItem> items;
    private final ObjectId first;
    private final Runnable afterwards;

    private final Loadable<SortedSet<ObjectId>> lacking = loadable();
    private final SuggestionViewModel suggestion;

    RestoreViewModel(
            RestoreWizard wizard,
            Backup backup,
            List<BackupItem> items,
            Map<ObjectId, Presence> presence,
            ObjectId first,
            Runnable afterwards) {
        super(wizard.context());
        this.wizard = wizard;
        this.backup = backup;
        this.presence = presence;
        this.items = items;
        this.first = first;
        this.afterwards = afterwards;
        var graph = new DependencyGraph(backup);
        target = new TargetViewModel(context, wizard.scratch(), backup, items, presence, tree.tickedProperty());
        suggestion = new SuggestionViewModel(wizard, backup, presence, tree.tickedProperty(), afterwards, this::close);
        tree.tickedProperty()
                .addListener((property, old, ticked) -> lacking.update(job -> graph.lackingToWork(
                        ticked, needs -> needs.stream().filter(this::isMissing).collect(toSet()))));
        dependencies.loadFor(
                tree.rows().selectedProperty().map(row -> row.isObject() && !row.branch() ? row.id() : null),
                (id, job) ->
                        new Dependencies(List.copyOf(graph.needs(id)), id, List.copyOf(graph.dependents(id, job))));
        tree.show(items.stream()
                .filter(item -> item.id().group() != ObjectId.Group.ACCESS)
                .toList());
        tree.compare(presence);
        tree.shardedProperty().set(backup.shards().size() > 1);
        tree.tickedProperty()
                .set(
                        first.group() != ObjectId.Group.DATABASE
                                ? Set.of(first)
                                : backup.objects().stream()
                                        .filter(id -> id.database().equals(first.database()) && isMissing(id))
                                        .collect(toSet()));
        tree.reveal(first);
    }

    public String title() {
        return wizard.titleFor(backup);
    }

    /** The wizard goes on with the same ticks, compared with the other server. */
    public void chooseServer() {
        var other = new OtherServer(wizard, backup, (there, known) -> {
            var moved = new RestoreViewModel(there, backup, items, known, first, afterwards);
            moved.tree.tickedProperty().set(tree.tickedProperty().get());
            close();
            context.open(moved);
        });
        context.open(
                new ConnectViewModel(wizard.connecting().with(context.server().access()), other, null));
    }

    public boolean isMissing(ObjectId id) {
        return presence.get(id) == Presence.MISSING;
    }

    /** The offer to restore the missing dependencies too. Empty if none is missing. */
    public ObservableValue<String> offer() {
        return lacking.map(all -> all.isEmpty()
                        ? ""
                        : Messages.of("restore.alsoRestoreWhatThese", Amounts.some(List.copyOf(all))))
                .orElse("");
    }

    public BooleanProperty withNeedsProperty() {
        return target.options.permission(Permission.DEPENDENCIES);
    }

    /** How many objects are ticked, or why the target page does not allow a review yet. */
    public ObservableValue<String> tally() {
        return awaitsChoice()
                .flatMap(waiting -> tree.tickedProperty()
                        .map(ticked -> waiting
                                ? Messages.of("restore.chooseForLive")
                                : Messages.of("restore.ticked", Messages.count("noun.object", ticked.size()))));
    }

    /** The suggestion goes away once the user has chosen another way on the target page. */
    public ObservableValue<SuggestionViewModel.@Nullable Offer> suggestion() {
        return page.flatMap(current -> target.hasLiveObjectInTheWay()
                .flatMap(inTheWay -> current == Page.PICK || inTheWay ? suggestion.offer() : null));
    }

    private ObservableValue<Boolean> awaitsChoice() {
        return page.flatMap(
                current -> target.hasLiveObjectInTheWay().map(inTheWay -> inTheWay && current == Page.TARGET));
    }

    /** Objects that are only missing from the server need no decision, so the user can skip the target page. */
    public ObservableValue<Boolean> mayReview() {
        return page.flatMap(current -> tree.tickedProperty()
                .flatMap(ticked -> (current == Page.TARGET ? target.hasLiveObjectInTheWay() : target.needsDecision())
                        .map(undecided -> !ticked.isEmpty() && !undecided)));
    }

    public void review() {
        wizard.review(backup, target.request(), target.options.current(), target.shard(), afterwards)
                .offer(offers())
                .afterSuccess(this::close);
    }

    private RemedyOffers offers() {
        Runnable pick = () -> page.set(Page.PICK);
        return target.options
                .offers(this::review)
                .or(target.fieldOffers().after(() -> page.set(Page.TARGET)))
                .on(Action.EXCLUDE, pick)
                .on(Action.SINGLE_TABLE, pick);
    }
}
