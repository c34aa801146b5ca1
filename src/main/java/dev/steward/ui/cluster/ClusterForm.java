package dev.steward.ui.cluster;

import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Asks whether a task is for the connected server, or for every node of one of its clusters. */
public final class ClusterForm extends ConnectedModel {
    /** Stands in the place of a cluster's name. */
    public static final String THIS_SERVER = "";

    /** What the user has typed. Nothing in it has been checked. */
    public record Typed(String name, String addresses) {
        public static final Typed NOTHING = new Typed(THIS_SERVER, "");

        public static Typed of(@Nullable ClusterChoice choice) {
            return choice == null ? NOTHING : new Typed(choice.name(), String.join(", ", choice.shards()));
        }

        /** Null for the connected server. */
        public @Nullable ClusterChoice choice() {
            return name.equals(THIS_SERVER)
                    ? null
                    : ClusterChoice.parse(
                            name,
                            Stream.of(addresses.split(",", -1))
                                    .filter(text -> !text.isBlank())
                                    .toList());
        }

        /** The same, with the start of an address for this shard. */
        public Typed askingFor(String shard) {
            return new Typed(name, (addresses.isBlank() ? "" : addresses.strip() + ", ") + shard + "=");
        }
    }

    private final Loadable<List<Cluster>> clusters = loadable();
    private final ObjectProperty<String> name = new SimpleObjectProperty<>(THIS_SERVER);
    private final StringProperty addresses = new SimpleStringProperty("");

    public ClusterForm(ScreenContext context, Typed typed) {
        super(context);
        Map<String, String> known = context.shardAddresses();
        name.addListener((property, old, chosen) -> addresses.set(known.getOrDefault(chosen, "")));
        addresses.addListener((property, old, text) -> known.put(name.get(), text));
        show(typed);
        // A server that stands alone is usually listed as a cluster of one node.
        clusters.load(job -> context.session(job).topology().own().stream()
                .filter(cluster -> cluster.replicas().size() > 1)
                .toList());
    }

    /** The clusters of several nodes that the server belongs to. */
    public ObservableValue<List<Cluster>> clusters() {
        return clusters.orElse(List.of());
    }

    public ObjectProperty<String> nameProperty() {
        return name;
    }

    public StringProperty addressesProperty() {
        return addresses;
    }

    public ObservableValue<Boolean> isOffered() {
        return clusters().flatMap(all -> isChosen().map(chosen -> chosen || !all.isEmpty()));
    }

    public ObservableValue<Boolean> isChosen() {
        return name.map(chosen -> !chosen.equals(THIS_SERVER));
    }

    public String titleOf(String choice) {
        return choice.equals(THIS_SERVER)
                ? Messages.of("common.thisServerOnly")
                : clusters().getValue().stream()
                        .filter(cluster -> cluster.name().equals(choice))
                        .findFirst()
                        .map(cluster -> Messages.of(
                                "cluster.withSize",
                                choice,
                                Messages.count("noun.shard", cluster.shards().size()),
                                Messages.count("noun.node", cluster.replicas().size())))
                        .orElse(choice);
    }

    public Typed typed() {
        return new Typed(name.get(), addresses.get());
    }

    public void show(Typed typed) {
        name.set(typed.name());
        addresses.set(typed.addresses());
    }
}
