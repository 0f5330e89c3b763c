//! All that the page shows of a class.

use serde::Serialize;

use super::Terms;
use crate::workflow::hand_back::feedback_paths;
use crate::workflow::{
    Arrangements, ClassFolder, Error, Gradebook, Grader, Headline, Identity, Overview, Roster, Rules, Saved,
};

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ClassView {
    rules: Rules,
    headline: Headline,
    by_folder: bool,
    /// Those who handed something in, then those who have only a grade.
    students: Vec<StudentView>,
    overview: Overview,
    /// Where edited files were kept.
    notices: Vec<String>,
    gradebook: Option<GradebookView>,
    arrangements: Arrangements,
    /// Those of the tournament, once one has been played.
    terms: Option<Terms>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct StudentView {
    name: String,
    /// Their name without an id, for the projector.
    public_name: String,
    id: Option<String>,
    is_late: bool,
    is_disqualified: bool,
    /// Whether their present program has yet to be graded under the present rules.
    is_waiting: bool,
    /// Whether it has its grade, but its findings have yet to be given their suspects.
    awaits_suspects: bool,
    grade: Option<GradeView>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct GradeView {
    /// That of the row.
    name: String,
    score: Option<f64>,
    adjustment: Option<f64>,
    total: Option<f64>,
    possible: f64,
    comment: String,
    /// Why it no longer holds, if it does not.
    outdated: Option<&'static str>,
    feedback_path: String,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct GradebookView {
    name: String,
    filled_name: String,
    columns: Vec<String>,
    column: Option<String>,
    remarks: Vec<String>,
}

impl ClassView {
    pub(super) fn of(
        folder: &ClassFolder,
        saved: Saved,
        roster: &Roster,
        rules: Rules,
        terms: Option<Terms>,
    ) -> Result<ClassView, Error> {
        let (memory, identities) = (&folder.memory, roster.identities());
        let (rows, paths) = (folder.rows_of(&identities), feedback_paths(&saved.class));
        let settings = Some(Grader::in_process(&rules, None)?.settings());
        let student = |identity: &Identity, row: Option<usize>| {
            let grade = row.map(|row| (&saved.class[row], &paths[row])).map(|(graded, path)| GradeView {
                name: graded.name.clone(),
                score: graded.score(),
                adjustment: graded.adjustment,
                total: graded.total(),
                possible: graded.verdict.possible(),
                comment: graded.comment.clone(),
                outdated: graded.outdated(),
                feedback_path: path.clone(),
            });
            let student = identity.student.as_ref();
            StudentView {
                name: identity.name.clone(),
                public_name: student.map_or(&identity.name, |student| &student.name).clone(),
                id: student.map(|student| student.id.clone()),
                is_late: student.is_some_and(|student| student.late),
                is_disqualified: false,
                is_waiting: false,
                awaits_suspects: false,
                grade,
            }
        };
        let wants_suspects = rules.config()?.suspects;
        let mut students = Vec::new();
        for (index, is_disqualified) in memory.arrangements.are_disqualified(&identities).into_iter().enumerate() {
            let (row, program) = (rows[index].map(|row| &memory.rows[row]), roster.programs[index].1.fingerprint());
            let is_done = row.is_some_and(|row| {
                row.graded.program == program && row.settings == settings && row.graded.score().is_some()
            });
            let awaits_suspects =
                is_done && wants_suspects && row.is_some_and(|row| row.graded.verdict.awaits_suspects());
            let student = student(&identities[index], rows[index]);
            students.push(StudentView { is_disqualified, is_waiting: !is_done, awaits_suspects, ..student });
        }
        for (index, row) in memory.rows.iter().enumerate().filter(|(index, _)| !rows.contains(&Some(*index))) {
            students.push(student(&row.identity, Some(index)));
        }
        let gradebook = memory.gradebook.clone().zip(folder.export()?).map(|((name, column), bytes)| GradebookView {
            filled_name: Gradebook::filled_name(name.as_ref()),
            columns: Gradebook::columns(&bytes),
            remarks: saved.gradebook,
            name,
            column,
        });
        Ok(ClassView {
            headline: rules.headline()?,
            rules,
            by_folder: memory.by_folder,
            students,
            overview: Overview::of(&saved.class),
            notices: saved.notices,
            gradebook,
            arrangements: memory.arrangements.clone(),
            terms,
        })
    }
}
