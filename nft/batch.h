#pragma once

#include <string>
#include <vector>

#include "nft/netlink.h"
#include "nft/ruleset.h"

namespace antidrift::nft {

// Changes to one table that the kernel makes all together or not at all.
class Batch {
 public:
  // A hash table that has to grow during a transaction takes three times as long to fill. So a set that starts with
  // this many keys is given a fixed size, and the kernel refuses keys past it.
  static constexpr size_t many_keys = 1024;
  static constexpr size_t room_to_grow = 6;

  explicit Batch(std::string table);

  void add_table();
  void remove_table();  // if there is one
  void add_chain(const std::string& name, const std::optional<Hook>& hook);
  void add_rule(const std::string& chain, const Rule& rule);
  void remove_rules();                                    // of every chain
  void add_set(const std::string& name, const Set& set);  // with its elements
  void remove_set(const std::string& name);
  void add_key(const std::string& set, const Key& key);
  void remove_key(const std::string& set, const Key& key);
  void start_timer(const std::string& set, uint32_t id, std::chrono::milliseconds left);  // running or not
  void stop_timer(const std::string& set, uint32_t id);                                   // running or not

  // Throws std::system_error. Either way the batch is then empty, and can be used again.
  void commit(Socket& socket);

 private:
  struct Element {
    Key key;
    bool ends_range = false;
    std::chrono::milliseconds timeout{};
  };

  nlmsghdr* last_message() { return reinterpret_cast<nlmsghdr*>(buffer_.data() + last_); }
  char* make_room();
  nlmsghdr* begin(uint16_t type, uint16_t flags = 0);
  void put_element(uint16_t type, const std::string& set, const Element& element);

  std::string table_;
  std::vector<char> buffer_;
  size_t last_ = 0;  // where the last message starts; 0 while the batch is empty
  uint32_t set_count_ = 0;

  // If the last message is a list of elements, more can join it.
  size_t list_ = 0;
  uint16_t list_type_ = 0;
  std::string list_set_;
};

}  // namespace antidrift::nft
