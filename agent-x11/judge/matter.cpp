#include "agent-x11/judge/matter.h"

namespace antidrift::agent {
namespace {

Question while_idle(const Status& status) {
  Question question{.lead = status.reason, .back = "Open AntiDrift"};
  if (status.review_pending) {
    question.headline = "How did it go?";
    question.detail = status.commitment->next_action;
    question.back = "Review it";
  } else {
    question.headline = "What will you do next?";
    question.detail = "Choose one thing, and the sites and apps that it needs.";
  }
  if (status.recoverable) question.back = "Recover or review it";
  if (status.session && status.session->extendable) {
    question.ask = "Not done yet? Say what is left.";
    question.offers = {{Choice::extend, "_Extend"}};
  }
  return question;
}

}  // namespace

Question question_for(const Matter& matter, const Status& status) {
  if (matter.kind == Matter::Kind::idle || !status.commitment) return while_idle(status);
  const Commitment& commitment = *status.commitment;
  Question question{.headline = commitment.next_action,
                    .ends = status.snapshot.deadline,
                    .back = "Back to work",
                    .offers = {{Choice::pause, "Pa_use"}, {Choice::switch_task, "_Switch task"}}};
  if (commitment.success_condition != default_success_condition)
    question.detail = "Done when: " + commitment.success_condition;
  if (matter.kind == Matter::Kind::drift) {
    question.lead = (matter.site.empty() ? matter.app->name : matter.site) + " is not part of this commitment.";
    question.ask = "Need to stay? Say why.";
    question.offers.insert(question.offers.begin(), {Choice::allow, "_Allow it"});
  } else if (matter.kind == Matter::Kind::returned) {
    question.lead = "Welcome back. You were in the middle of this.";
    question.ask = "Not going on with it now? Say why.";
  } else {
    question.lead = "The timebox is nearly over.";
    question.ask = "Need more time? Say what is left.";
    question.offers = {{Choice::extend, "_Extend"}};
  }
  return question;
}

}  // namespace antidrift::agent
