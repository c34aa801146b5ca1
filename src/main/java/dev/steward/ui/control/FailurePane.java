package dev.steward.ui.control;

import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import java.util.List;
import java.util.function.Supplier;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.TextArea;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Shows a failure: the problem, the advice, a button for each choice, and the server's own message on request. */
public final class FailurePane extends VBox {
    private final ObjectProperty<@Nullable Failure> failure = new SimpleObjectProperty<>();

    private Supplier<RemedyOffers> offers = () -> RemedyOffers.NONE;

    public FailurePane() {
        getStyleClass().add("failure");
        Visibility.when(this, failure.isNotNull());
        Visibility.onceNeeded(this, visibleProperty(), this::box);
    }

    public ObjectProperty<@Nullable Failure> failureProperty() {
        return failure;
    }

    /** Says which choices get a button. It is asked anew for each failure, so call it before one is shown. */
    public void offer(Supplier<RemedyOffers> choices) {
        offers = choices;
    }

    private Node box() {
        var problem = Controls.styled(new Paragraph(), "strong");
        problem.textProperty().bind(failure.map(Failure::problem));
        var remedy = new Paragraph();
        Visibility.text(remedy, failure.map(Failure::remedy).map(Remedy::advice));

        var buttons = new RemedyButtons();
        Observe.forLifeOf(
                buttons,
                failure,
                shown -> buttons.show(shown == null ? List.of() : offers.get().offersFor(shown.remedy())));

        var detail = Controls.styled(new TextArea(), "mono");
        detail.setEditable(false);
        detail.setAccessibleText(Messages.of("failurePane.details"));
        detail.setWrapText(true);
        detail.setPrefRowCount(5);
        detail.textProperty().bind(failure.map(Failure::detail).orElse(""));
        var open = new SimpleBooleanProperty();
        failure.addListener((property, old, current) -> open.set(open.get() && current != null));
        var toggle = new Hyperlink();
        toggle.textProperty()
                .bind(Bindings.when(open)
                        .then(Messages.of("failurePane.hideDetails"))
                        .otherwise(Messages.of("failurePane.showDetails")));
        toggle.setOnAction(event -> open.set(!open.get()));
        Visibility.when(toggle, detail.textProperty().isNotEmpty());
        Visibility.when(detail, open.and(detail.textProperty().isNotEmpty()));

        var words = new VBox(4, problem, remedy, buttons, toggle, detail);
        HBox.setHgrow(words, Priority.ALWAYS);
        var box = Tone.DANGER.applyTo(new HBox(new Icon(Feather.ALERT_OCTAGON, Tone.DANGER), words));
        return Controls.styled(box, "callout");
    }
}
