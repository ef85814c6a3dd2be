//! The question in a load's detail.

use crate::convert::{Ambiguity, Topic};
use crate::question::{Answer, Question, Reading, Setting};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum StoredQuestion {
    Asked {
        doubt: String,
        answers: Vec<StoredAnswer>,
    },
    /// Format 1 asked only about dates and numbers, and kept no answers.
    #[serde(skip_serializing)]
    Format1 {
        topic: Topic,
        column: String,
        examples: Vec<String>,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredAnswer {
    meaning: String,
    column: Option<String>,
    option: String,
    value: serde_json::Value,
    shows: String,
}

impl From<Question> for StoredQuestion {
    fn from(question: Question) -> Self {
        Self::Asked {
            doubt: question.doubt,
            answers: question.answers.into_iter().map(Into::into).collect(),
        }
    }
}

impl From<StoredQuestion> for Question {
    fn from(stored: StoredQuestion) -> Self {
        match stored {
            StoredQuestion::Asked { doubt, answers } => Self {
                doubt,
                answers: answers.into_iter().map(Into::into).collect(),
            },
            StoredQuestion::Format1 {
                topic,
                column,
                examples,
            } => {
                let ambiguity = Ambiguity {
                    topic,
                    column,
                    examples,
                };
                ambiguity.question()
            }
        }
    }
}

impl From<Answer> for StoredAnswer {
    fn from(answer: Answer) -> Self {
        let Reading { meaning, setting } = answer.reading;
        Self {
            meaning,
            column: setting.column,
            option: setting.option,
            value: setting.value,
            shows: answer.shows,
        }
    }
}

impl From<StoredAnswer> for Answer {
    fn from(stored: StoredAnswer) -> Self {
        let setting = Setting {
            column: stored.column,
            option: stored.option,
            value: stored.value,
        };
        Self {
            reading: Reading {
                meaning: stored.meaning,
                setting,
            },
            shows: stored.shows,
        }
    }
}
