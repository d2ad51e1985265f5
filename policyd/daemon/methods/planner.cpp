#include "policyd/daemon/methods/methods.h"
#include "policyd/settings/shipped.h"
#include "policyd/store/notes.h"
#include "policyd/store/projects.h"
#include "policyd/store/task_file.h"
#include "policyd/store/tasks.h"
#include "policyd/system/calendar.h"
#include "policyd/system/clock.h"

namespace antidrift {
namespace {

template <class Item>
Listing<Item> whole(std::vector<Item> items) {
  const auto total = std::ssize(items);
  return {std::move(items), total};
}

// Adds a method that changes the planner, and tells its subscribers.
template <class Params, class Result>
void add_edit(Daemon& daemon, const Method<Params, Result>& method, auto handler) {
  daemon.dispatcher.add(method, Access::changes, [&daemon, handler](const Params& params) {
    Result result = handler(params);
    daemon.publish_planner();
    return result;
  });
}

Tasks tasks_of(Daemon& daemon) {
  return {daemon.store.database(), today()};
}

Task save_task(Daemon& daemon, TaskEdit edit) {
  if (edit.template_name && !trim(*edit.template_name).empty())
    edit.template_name = templates_of(daemon).get(*edit.template_name).name;
  if (edit.project && !trim(*edit.project).empty() && !Projects(daemon.store.database()).find(*edit.project))
    refuse("there is no project {}; check the name, or add it first (`antidrift project add NAME`)",
           quote(*edit.project));
  return tasks_of(daemon).save(edit);
}

}  // namespace

Templates templates_of(Daemon& daemon) {
  static const std::vector<Template> shipped = shipped_templates();
  return {daemon.store.database(), shipped};
}

void add_planner_methods(Daemon& daemon) {
  Dispatcher& table = daemon.dispatcher;
  Store& store = daemon.store;
  table.add(method::list_projects, Access::reads,
            [&](Nothing) { return whole(Projects(store.database()).list()); });
  add_edit(daemon, method::save_project, [&](const ProjectEdit& edit) {
    return Projects(store.database()).save(edit, daemon.guardian.ruling().bundles);
  });
  add_edit(daemon, method::delete_project,
           [&](const ByName& which) { return Projects(store.database()).remove(which.name); });

  table.add(method::list_tasks, Access::reads,
            [&](const TaskFilter& filter) { return tasks_of(daemon).list(filter); });
  table.add(method::get_task, Access::reads, [&](const ById& which) { return tasks_of(daemon).get(which.id); });
  add_edit(daemon, method::save_task, [&](const TaskEdit& edit) { return save_task(daemon, edit); });
  add_edit(daemon, method::delete_task, [&](const ById& which) { return tasks_of(daemon).remove(which.id); });
  add_edit(daemon, method::import_tasks,
           [&](const FileText& file) { return import_tasks(store.database(), file.text, today()); });
  table.add(method::export_tasks, Access::reads,
            [&](Nothing) { return FileText{export_tasks(store.database(), today())}; });

  table.add(method::list_templates, Access::reads, [&](Nothing) { return whole(templates_of(daemon).list()); });
  add_edit(daemon, method::save_template, [&](const TemplateEdit& edit) {
    return templates_of(daemon).save(edit, daemon.guardian.ruling().bundles, daemon.guardian.ruling().limits);
  });
  add_edit(daemon, method::delete_template,
           [&](const ByName& which) { return templates_of(daemon).remove(which.name); });

  table.add(method::list_notes, Access::reads, [&](Nothing) { return whole(Notes(store.database()).list()); });
  add_edit(daemon, method::save_note,
           [&](const NoteEdit& edit) { return Notes(store.database()).save(edit, current_time().wall); });
  add_edit(daemon, method::delete_note,
           [&](const ById& which) { return Notes(store.database()).remove(which.id); });
}

}  // namespace antidrift
