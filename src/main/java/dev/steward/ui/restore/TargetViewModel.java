package dev.steward.ui.restore;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedCluster;
import dev.steward.backup.BackupItem;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.profile.Secret;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.request.HiddenSecrets;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.text.Words;
import dev.steward.ui.cluster.ClusterForm;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.FocusRequest;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.restore.NameChoice.Naming;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** The wizard's target page: the names to restore under, and what happens to objects that already exist. */
public final class TargetViewModel extends ConnectedModel {
    /** How the statements reach the nodes of a cluster. */
    public enum Route {
        EACH_NODE,
        ON_CLUSTER
    }

    /** The fields that a remedy can lead to. */
    public enum Input {
        NEW_NAME,
        SHARD,
        CLUSTER,
        ADDRESSES,
        DEFINER,
        CREDENTIALS
    }

    /** A credential that the backup lacks. */
    public record MissingCredential(ObjectId object, String context, StringProperty value) {}

    public static final String AS_THEY_ARE = Messages.of("target.asInBackup");

    final NameChoice names;
    final RowChoice rows;
    final OptionForm options;
    final FocusRequest<Input> focus = new FocusRequest<>();
    final ObjectProperty<String> engines = new SimpleObjectProperty<>(AS_THEY_ARE);
    final ClusterForm cluster;
    final ObjectProperty<Route> route = new SimpleObjectProperty<>(Route.EACH_NODE);
    final StringProperty definer = new SimpleStringProperty("");

    private final Backup backup;
    private final Map<ObjectId, Presence> presence;
    private final ObservableValue<Set<ObjectId>> ticked;

    private final BooleanProperty definerAsked = new SimpleBooleanProperty();
    private final Loadable<List<Definition>> definitions = loadable();
    private final Loadable<List<MissingCredential>> credentials = loadable();
    private final BooleanBinding inTheWay;
    private boolean credentialsAsked;

    TargetViewModel(
            ScreenContext context,
            ScratchSpace scratch,
            Backup backup,
            List<BackupItem> items,
            Map<ObjectId, Presence> presence,
            ObservableValue<Set<ObjectId>> ticked) {
        super(context);
        this.backup = backup;
        this.presence = presence;
        this.ticked = ticked;
        rows = new RowChoice(context, scratch, backup, items, ticked);
        names = new NameChoice(ticked);
        options = new OptionForm(rows);
        inTheWay = Bindings.createBooleanBinding(
                this::isLiveObjectInTheWay, ticked, names.naming, options.replace, rows.mode, rows.chosen);
        cluster = new ClusterForm(context, ClusterForm.Typed.NOTHING);
        cluster.clusters()
                .addListener((property, old, own) -> backup.cluster()
                        .map(SavedCluster::name)
                        .filter(saved ->
                                own.stream().anyMatch(each -> each.name().equals(saved)))
                        .ifPresent(cluster.nameProperty()::set));
        ticked.addListener((property, old, chosen) -> {
            definitions.update(job -> chosen.stream().map(backup::definitionOf).toList());
            credentials.update(
                    job -> chosen.stream().sorted().flatMap(this::credentialsOf).toList());
        });
        credentials.onChange(current -> {
            if (credentialsAsked) {
                credentialsAsked = false;
                focus.send(Input.CREDENTIALS);
            }
        });
    }

    public List<String> engineChoices() {
        return Stream.concat(
                        Stream.of(AS_THEY_ARE),
                        Stream.of(TableEngine.Family.values()).map(family -> Words.capitalized(family.name())))
                .toList();
    }

    /** Whether Steward connects to every node, each of which then gets its own shard. */
    public ObservableValue<Boolean> restoresEachNode() {
        return cluster.isChosen().flatMap(chosen -> route.map(how -> chosen && how == Route.EACH_NODE));
    }

    public ObservableValue<Boolean> anyHasTtl() {
        return anyHas("TTL");
    }

    public ObservableValue<Boolean> anyHasDefiner() {
        return definerAsked.flatMap(asked -> anyHas("DEFINER = ").map(any -> any || asked));
    }

    public ObservableValue<List<MissingCredential>> credentials() {
        return credentials.orElse(List.of());
    }

    ObservableValue<Boolean> needsDecision() {
        return credentials()
                .flatMap(open -> ticked.map(chosen -> !open.isEmpty()
                        || !rows.shardChoices().isEmpty()
                        || chosen.stream()
                                .filter(ObjectId::isTable)
                                .anyMatch(id -> !backup.pendingOf(id.table()).isEmpty())
                        || chosen.stream().noneMatch(id -> presence.get(id) == Presence.MISSING)
                        || chosen.stream()
                                .anyMatch(id -> presence.get(id) != Presence.MISSING
                                        && presence.get(id) != Presence.IDENTICAL)));
    }

    /** Whether the form, as it stands, would be refused because a ticked object differs and the user has not said what to do. */
    ObservableValue<Boolean> hasLiveObjectInTheWay() {
        return inTheWay;
    }

    /** The choices that need a value. Each leads to its field. */
    RemedyOffers fieldOffers() {
        boolean oneTable = names.allows(Naming.TABLE);
        boolean oneDatabase = names.allows(Naming.DATABASE);
        return RemedyOffers.NONE
                .on(Action.OTHER_NAME, oneDatabase, () -> askForName(oneTable ? Naming.TABLE : Naming.DATABASE))
                .on(Action.OTHER_DATABASE, oneDatabase, () -> askForName(Naming.DATABASE))
                .on(Action.WHOLE_CLUSTER, cluster.isOffered().getValue(), () -> askForCluster(Route.EACH_NODE))
                .on(Action.ON_CLUSTER, cluster.isOffered().getValue(), () -> askForCluster(Route.ON_CLUSTER))
                .onTarget(Action.SHARD_ADDRESS, shard -> Optional.of(() -> askForAddressOf(shard)))
                .on(Action.FROM_SHARD, !rows.shardChoices().isEmpty(), this::askForShard)
                .on(Action.OTHER_DEFINER, this::askForDefiner)
                .onTarget(
                        Action.GIVE_CREDENTIALS,
                        object -> backup.objects().stream()
                                .filter(id -> id.toString().equals(object))
                                .findFirst()
                                .map(id -> () -> askForCredentials(id)));
    }

    int shard() {
        return restoresEachNode().getValue() ? RowChoice.ALL_SHARDS : rows.shard.get();
    }

    /** Takes the form as it stands. A mistake in it is thrown by the supplier, so that the review shows the mistake. */
    Supplier<RestoreRequest> request() {
        boolean eachNode = restoresEachNode().getValue();
        boolean oneShard = shard() != RowChoice.ALL_SHARDS;
        RestoreOptions given = oneShard ? options.current().allowing(Permission.CHOSEN_SHARD) : options.current();
        Set<String> partitions = rows.chosenIds();
        Set<ObjectId> chosen = ticked.getValue();
        Supplier<Backup> source = oneShard ? rows.source(chosen) : () -> backup;
        Supplier<Renaming> renaming = names.entered();
        String user = definer.get().strip();
        TableEngine.Family family = engines.get().equals(AS_THEY_ARE)
                ? null
                : TableEngine.Family.valueOf(engines.get().toUpperCase(Locale.ROOT));
        ClusterForm.Typed nodes = cluster.typed();
        OnCluster where = eachNode ? OnCluster.NONE : new OnCluster(nodes.name());
        Map<ObjectId, List<Secret>> secrets = credentials().getValue().stream()
                .filter(credential -> !credential.value().get().isEmpty())
                .collect(groupingBy(
                        MissingCredential::object,
                        mapping(credential -> new Secret(credential.value().get()), Collectors.toList())));
        return () -> new RestoreRequest(
                source.get(),
                chosen,
                renaming.get(),
                given,
                family,
                where,
                secrets,
                partitions,
                Set.of(),
                user,
                eachNode ? nodes.choice() : null);
    }

    private boolean isLiveObjectInTheWay() {
        RestoreOptions current = options.current();
        boolean comparesRows = !current.schemaOnly() && rows.chosenIds().isEmpty();
        return names.naming.get() == Naming.SAME
                && current.ifExists() == RestoreOptions.IfExists.REFUSE
                && ticked.getValue().stream()
                        .map(presence::get)
                        .anyMatch(found -> found == Presence.DIFFERENT
                                || (comparesRows && (found == Presence.OTHER_ROWS || found == Presence.ROWS_UNKNOWN)));
    }

    private void askForName(Naming how) {
        names.naming.set(how);
        focus.send(Input.NEW_NAME);
    }

    private void askForCluster(Route how) {
        route.set(how);
        focus.send(Input.CLUSTER);
    }

    private void askForAddressOf(String shard) {
        cluster.show(cluster.typed().askingFor(shard));
        focus.send(Input.ADDRESSES);
    }

    private void askForShard() {
        cluster.nameProperty().set(ClusterForm.THIS_SERVER);
        focus.send(Input.SHARD);
    }

    /** The field is shown even if no ticked view has a definer, since the restore may bring other views along. */
    private void askForDefiner() {
        definerAsked.set(true);
        focus.send(Input.DEFINER);
    }

    /** An object that is not ticked, but comes along because it is needed, has no fields yet. */
    private void askForCredentials(ObjectId id) {
        List<MissingCredential> shown = credentials().getValue();
        if (shown.stream().anyMatch(credential -> credential.object().equals(id))) {
            focus.send(Input.CREDENTIALS);
        } else {
            credentialsAsked = true;
            credentials.update(
                    job -> Stream.concat(shown.stream(), credentialsOf(id)).toList());
        }
    }

    private Stream<MissingCredential> credentialsOf(ObjectId id) {
        return HiddenSecrets.in(backup.definitionOf(id)).stream()
                .map(words -> new MissingCredential(id, words, new SimpleStringProperty("")));
    }

    /** A plain text search is enough: a false match only shows an option that has no effect. */
    private ObservableValue<Boolean> anyHas(String words) {
        return definitions
                .map(all ->
                        all.stream().anyMatch(definition -> definition.body().contains(words)))
                .orElse(false);
    }
}
