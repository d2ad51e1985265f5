#include "policyd/json/writer.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace antidrift::json {

struct Writer::Output {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer{buffer};
};

Writer::Writer() : out_(std::make_unique<Output>()) {}
Writer::~Writer() = default;

void Writer::begin_object() {
  out_->writer.StartObject();
}

void Writer::end_object() {
  out_->writer.EndObject();
}

void Writer::begin_list() {
  out_->writer.StartArray();
}

void Writer::end_list() {
  out_->writer.EndArray();
}

void Writer::key(std::string_view name) {
  string(name);
}

void Writer::null() {
  out_->writer.Null();
}

void Writer::boolean(bool value) {
  out_->writer.Bool(value);
}

void Writer::integer(int64_t value) {
  out_->writer.Int64(value);
}

void Writer::string(std::string_view value) {
  out_->writer.String(value.empty() ? "" : value.data(), static_cast<rapidjson::SizeType>(value.size()));
}

void Writer::raw(std::string_view json) {
  // RawValue writes the separator, but would copy the text a byte at a time.
  out_->writer.RawValue("", 0, rapidjson::kObjectType);
  json.copy(out_->buffer.Push(json.size()), json.size());
}

std::string Writer::text() const {
  return {out_->buffer.GetString(), out_->buffer.GetSize()};
}

std::string Writer::line() && {
  out_->buffer.Put('\n');
  return text();
}

}  // namespace antidrift::json
