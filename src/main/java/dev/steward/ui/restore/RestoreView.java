package dev.steward.ui.restore;

import dev.steward.schema.ObjectId;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.Segments;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.objects.ObjectTable;
import dev.steward.workbench.Feature;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.fxml.FXML;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class RestoreView extends View<RestoreViewModel> {
    private static final int NEIGHBOURS_SHOWN = 5;

    @FXML
    private Label title;

    @FXML
    private Segments pages;

    @FXML
    private HBox pick;

    @FXML
    private SearchField pickFilter;

    @FXML
    private ToggleButton pickDiffering;

    @FXML
    private ObjectTable pickTable;

    @FXML
    private LoadingPane tracing;

    @FXML
    private VBox picture;

    @FXML
    private CheckBox withNeeds;

    @FXML
    private StackPane target;

    @FXML
    private StackPane suggestion;

    @FXML
    private Label tally;

    @FXML
    private Button toOtherServer;

    @FXML
    private Button next;

    @FXML
    private Button review;

    @Override
    protected void bindControls() {
        title.setText(model.title());
        pages.offer(
                List.of(RestoreViewModel.Page.values()),
                page -> page == RestoreViewModel.Page.PICK
                        ? Messages.of("restore.1Pick")
                        : Messages.of("restore.2Target"),
                model.page);
        Visibility.when(pick, model.page.isEqualTo(RestoreViewModel.Page.PICK));
        bindBothWays(pickFilter, model.tree.filterProperty());
        pickDiffering.selectedProperty().bindBidirectional(model.tree.onlyDifferingProperty());
        pickTable.follow(model.tree);
        pickTable.scrollTo(pickTable.getSelectionModel().getSelectedIndex() - 3);
        tracing.follow(model.dependencies);
        Observe.forLifeOf(
                picture, model.dependencies.map(this::pictureOf).orElse(List.of()), picture.getChildren()::setAll);
        Visibility.text(withNeeds, model.offer());
        bindBothWays(withNeeds, model.withNeedsProperty());
        Visibility.when(target, pick.visibleProperty().not());
        Visibility.onceNeeded(target, target.visibleProperty(), () -> Views.of(model.target));

        Controls.hold(suggestion, model.suggestion(), RestoreView::calloutOf);
        bind(tally, model.tally());
        onAction(toOtherServer, model::chooseServer);
        bind(
                next,
                Bindings.when(pick.visibleProperty())
                        .then(Messages.of("restore.chooseTarget"))
                        .otherwise(Messages.of("restore.back")));
        onAction(next, this::turnPage);
        Focus.pressOnEnter(pick, () -> review.isDisabled() ? next : review);
        onAction(review, model.mayReview(), model::review);
        NotGranted.because(model.denial(Feature.RESTORE), review);
        // While the target page has something to decide, this button is the main one, unless there is a suggestion.
        Controls.accentWhile(
                next,
                review.disableProperty()
                        .and(pick.visibleProperty())
                        .and(suggestion.visibleProperty().not()));
    }

    /** The keyboard follows, so that the next Enter goes on and does not go back. */
    private void turnPage() {
        boolean forward = pick.isVisible();
        model.page.set(forward ? RestoreViewModel.Page.TARGET : RestoreViewModel.Page.PICK);
        (forward ? target : pickTable).requestFocus();
    }

    private static Node calloutOf(SuggestionViewModel.Offer offer) {
        Button follow = Controls.styled(Controls.button(offer.label(), offer.action()), "accent");
        follow.setId("followSuggestion");
        Callout callout = Controls.styled(new Callout(offer.reason(), Tone.NEUTRAL), "compact")
                .with(follow);
        NotGranted.because(offer.denial(), follow);
        return callout;
    }

    private List<Node> pictureOf(RestoreViewModel.Dependencies around) {
        return List.of(
                layer(Messages.of("restore.itNeeds"), around.needs(), Messages.of("restore.nothingElse")),
                new Icon(Feather.ARROW_DOWN),
                chip(around.object(), Tone.ACCENT),
                new Icon(Feather.ARROW_DOWN),
                layer(
                        Messages.of("restore.itIsUsedBy"),
                        around.dependents(),
                        Messages.of("restore.nothingInThisBackup")));
    }

    private Node layer(String caption, List<ObjectId> objects, String whenNone) {
        var layer = new Field();
        layer.setCaption(caption);
        layer.setAlignment(Pos.CENTER);
        objects.stream()
                .limit(NEIGHBOURS_SHOWN)
                .map(id -> chip(id, model.isMissing(id) ? Tone.DANGER : Tone.NEUTRAL))
                .forEach(layer.getChildren()::add);
        if (objects.isEmpty() || objects.size() > NEIGHBOURS_SHOWN) {
            var rest = Controls.styled(
                    new Label(
                            objects.isEmpty()
                                    ? whenNone
                                    : Messages.of("restore.andMore", objects.size() - NEIGHBOURS_SHOWN)),
                    "muted");
            layer.getChildren().add(rest);
        }
        return layer;
    }

    private Node chip(ObjectId id, Tone tone) {
        var chip = new Badge(id.toString(), model.isMissing(id) ? Feather.X_CIRCLE : Feather.CHECK, tone);
        chip.setMinWidth(0);
        Tooltips.whenClipped(chip);
        return chip;
    }
}
