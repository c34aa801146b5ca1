package dev.steward.ui.shell;

import dev.steward.ui.control.Cells;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.jobs.JobItem;
import javafx.fxml.FXML;
import javafx.scene.control.ListView;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;

final class JobBarView extends View<JobBarViewModel> {
    @FXML
    private ListView<JobItem> jobList;

    @FXML
    private HBox bar;

    @FXML
    private ToggleButton jobsToggle;

    @Override
    protected void bindControls() {
        var shownJob = new JobLine();
        shownJob.jobProperty().bind(model.shownJob);
        shownJob.setMinWidth(0);
        HBox.setHgrow(shownJob, Priority.ALWAYS);
        bar.getChildren().add(0, shownJob);

        bind(jobsToggle, model.tally);
        jobsToggle.selectedProperty().bindBidirectional(model.listOpen);
        Visibility.when(jobList, model.listOpen);
        jobList.setItems(model.all);
        jobList.setCellFactory(list -> Cells.inList(item -> {
            var line = new JobLine();
            line.jobProperty().set(item);
            return line;
        }));
    }
}
