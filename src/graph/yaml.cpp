// Builds Values from yaml-cpp's events. Its own tree hides aliases and duplicate keys, which must be checked.
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/parser.h>

#include <optional>
#include <sstream>
#include <unordered_map>

#include "graph/document.hpp"
#include "graph/faults.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

using Kind = Value::Kind;

constexpr const char* kQuoteHint = "hint: put the whole value in quotes";
constexpr const char* kBracketHint = "hint: a comma or a closing bracket may be missing";

/// Text copied from web pages has these, and they look like spaces.
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

int64_t unclosedParentheses(std::string_view text) {
  return std::count(text.begin(), text.end(), '(') - std::count(text.begin(), text.end(), ')');
}

/// yaml-cpp scans to the end of an outermost bracket, at 250 bytes for each inner one, before it reports any. So a text
/// is cut where its brackets are far too deep, unless they turn out to stand in quotes or comments.
std::optional<std::string_view> cutAtDeepBrackets(std::string_view text) {
  constexpr int kFarTooDeep = 100 * kMaxNesting;
  for (int at = 0, depth = 0; at < text.size(); ++at) {
    if (text[at] == ']' || text[at] == '}') depth = std::max(depth - 1, 0);
    if ((text[at] == '[' || text[at] == '{') && ++depth == kFarTooDeep) return text.substr(0, at);
  }
  return std::nullopt;
}

class Builder final : public YAML::EventHandler {
 public:
  Builder(std::string_view text, Location origin, Budget& budget)
      : text_(text), origin_(std::move(origin)), budget_(budget) {}

  Value build() {
    std::istringstream stream{std::string(text_)};
    try {
      for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);) {
      }
    } catch (const YAML::DeepRecursion& error) {
      Budget::checkDepth(error.depth(), locate(error.mark));
    } catch (const YAML::Exception& error) {
      throw explain(error);
    }
    if (!root_.where.source) root_.where = origin_;
    return std::move(root_);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma the parser yields empty documents for ever.
    if (mark.pos == documentStart_) throw Error(locate(mark), "this is not valid YAML: unexpected character");
    documentStart_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // The mark of an empty value is that of whatever follows it.
    const bool followsKey = !open_.empty() && open_.back().value.keys.size() > open_.back().value.items.size();
    place({.where = followsKey ? open_.back().value.keys.back().where : locate(mark)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw Error(locate(mark), "this alias refers to a value that contains it");
    budget_.spendOnCopy(found->second, open_.size(), locate(mark));
    place(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    refuseTag(mark, tag);
    const char first = characterAt(mark);
    // yaml-cpp lets the end of the file close a quotation.
    if ((first == '"' || first == '\'') && tag == "!" && text_.find(first, mark.pos + 1) == std::string_view::npos)
      throw Error(locate(mark), "this quotation is never closed");
    Value value = scalarValue(text, locate(mark));
    if (tag == "?" && text.starts_with(kNoBreakSpace)) throw noBreakSpaceError(value.where);
    if (tag == "?" && !open_.empty() && open_.back().isFlow) refuseSplitCall(value);
    place(std::move(value), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    begin(Kind::List, mark, tag, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    begin(Kind::Map, mark, tag, anchor, style);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapEnd() override {
    settleKeys(open_.back().value);
    end();
  }

 private:
  struct Open {
    Value value;
    YAML::anchor_t anchor;
    bool isFlow;
    std::optional<Location> unclosedCall;
  };

  Location locate(const YAML::Mark& mark) const {
    return origin_.line == 0 || mark.is_null() ? origin_ : Location{origin_.source, mark.line + 1, mark.column + 1};
  }

  /// Marks count the bytes of UTF-8, so they tell nothing of a text in UTF-16.
  char characterAt(const YAML::Mark& mark) const { return !isWide_ && mark.pos < text_.size() ? text_[mark.pos] : ' '; }

  /// The parser reports quoted text with the tag "!", and plain text with "?".
  void refuseTag(const YAML::Mark& mark, const std::string& tag) const {
    if (characterAt(mark) == '!' || (tag != "!" && tag != "?" && !tag.empty())) throw tagError(locate(mark));
  }
  static Error tagError(const Location& where) {
    return {where, "YAML takes a value that starts with '!' for a tag", {kQuoteHint}};
  }

  static Error noBreakSpaceError(const Location& where) {
    return {where, "YAML does not take a no-break space (U+00A0) for a space", {"hint: type the spaces here again"}};
  }

  /// Within brackets, YAML cuts `max(a, b)` at its comma.
  void refuseSplitCall(const Value& scalar) {
    std::optional<Location>& unclosed = open_.back().unclosedCall;
    const int64_t surplus = unclosedParentheses(scalar.text);
    if (surplus < 0 && unclosed) throw Error(*unclosed, "YAML ends this value at its first comma", {kQuoteHint});
    if (surplus > 0 && !unclosed) unclosed = scalar.where;
  }

  void begin(Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
             YAML::EmitterStyle::value style) {
    refuseTag(mark, tag);
    Budget::checkDepth(open_.size() + 1, locate(mark));
    open_.push_back({{.kind = kind, .where = locate(mark)}, anchor, style == YAML::EmitterStyle::Flow});
  }

  void end() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    place(std::move(closed.value), closed.anchor);
  }

  void place(Value value, YAML::anchor_t anchor) {
    budget_.spend(1, value.text.size(), value.where);
    if (anchor != YAML::NullAnchor) {
      budget_.spendOnCopy(value, 0, value.where);
      anchors_[anchor] = value;
    }
    if (open_.empty()) return placeDocument(std::move(value));
    Value& parent = open_.back().value;
    if (!isMap(parent) || parent.keys.size() > parent.items.size()) return parent.items.push_back(std::move(value));
    // yaml-cpp takes a bracket that is never closed for the start of a key.
    if (value.kind == Kind::List || isMap(value))
      throw Error(value.where, "this is not valid YAML: a list or map stands where a key belongs", {kBracketHint});
    expectKind(value, Kind::Scalar, "a key must be a word");
    parent.keys.push_back(std::move(value));
  }

  void placeDocument(Value value) {
    if (value.kind == Kind::Null) return;
    if (root_.kind != Kind::Null)
      throw Error(value.where, "a second YAML document starts here", {"hint: a file holds one; remove the '---'"});
    root_ = std::move(value);
  }

  /// Refuses keys given twice, and brings in what `<<` merges.
  static void settleKeys(Value& map) {
    std::unordered_map<std::string, int> lines;
    std::vector<Value> merged;
    Value settled{.kind = Kind::Map, .where = map.where};
    for (size_t i = 0; i < map.keys.size(); ++i) {
      Value &key = map.keys[i], &item = map.items[i];
      if (const auto [first, isNew] = lines.emplace(key.text, key.where.line); !isNew) {
        throw Error(key.where, fmt::format("the key {} is given twice", describe(key)),
                    first->second > 0 ? std::vector{fmt::format("it is also on line {}", first->second)}
                                      : std::vector<std::string>{});
      }
      if (item.kind == Kind::Null && key.text.contains(kNoBreakSpace)) throw noBreakSpaceError(key.where);
      if (item.kind == Kind::Null && key.text.contains(':'))
        throw Error(key.where, fmt::format("YAML needs a space after the colon in {}", describe(key)));
      if (key.text != "<<") {
        addEntry(settled, std::move(key), std::move(item));
      } else if (item.kind == Kind::List) {
        merged = std::move(item.items);
      } else {
        merged.push_back(std::move(item));
      }
    }
    for (Value& other : merged) {
      expectKind(other, Kind::Map, "'<<' merges a map");
      for (size_t i = 0; i < other.keys.size(); ++i)
        if (lines.emplace(other.keys[i].text, 0).second)
          addEntry(settled, std::move(other.keys[i]), std::move(other.items[i]));
    }
    map = std::move(settled);
  }

  /// Names the likely cause, which the parser's own words seldom do.
  Error explain(const YAML::Exception& error) const {
    const Location where = locate(error.mark);
    if (text_.contains('\0') && !isWide_) return {{origin_.source}, "this is not a text file"};
    const std::string_view before = text_.substr(0, std::max(error.mark.pos, 0));
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    if (line.substr(0, line.find_first_not_of(" \t-")).contains('\t'))
      return {where, "YAML does not allow tabs in indentation", {"hint: indent with spaces"}};
    if (const size_t odd = before.rfind(kNoBreakSpace); odd != std::string_view::npos) {
      const auto linesAbove = std::count(before.begin() + odd, before.end(), '\n');
      if (linesAbove <= 1) return noBreakSpaceError({where.source, where.line - static_cast<int>(linesAbove), 1});
    }
    if (line.contains(": !")) return tagError(where);

    std::vector<std::string> notes;
    if (error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW || error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW ||
        error.msg == YAML::ErrorMsg::FLOW_END) {
      notes = {kBracketHint};
      if (!open_.empty() && open_.back().value.where.line != where.line)
        notes.push_back(fmt::format("the bracket opens on line {}", open_.back().value.where.line));
    } else if (error.msg.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR) || error.msg == YAML::ErrorMsg::UNKNOWN_TOKEN) {
      notes = {"hint: text that starts with one of * & % @ ` needs quotes"};
    } else if (error.msg == YAML::ErrorMsg::END_OF_MAP || error.msg == YAML::ErrorMsg::END_OF_SEQ ||
               error.msg == YAML::ErrorMsg::MAP_VALUE || error.msg == YAML::ErrorMsg::BLOCK_ENTRY) {
      notes = {"hint: check the indentation and the colons, here and on the line above"};
    } else if (error.msg.starts_with(YAML::ErrorMsg::INVALID_ESCAPE) || error.msg == YAML::ErrorMsg::INVALID_HEX) {
      notes = {"hint: put text with a backslash in single quotes"};
    }
    return {where, "this is not valid YAML: " + excerpt(error.msg), notes};
  }

  std::string_view text_;
  bool isWide_ = text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF");
  Location origin_;  ///< Without a line, it is the place of everything.
  Budget& budget_;
  std::vector<Open> open_;
  std::unordered_map<YAML::anchor_t, Value> anchors_;
  Value root_;
  int documentStart_ = -1;
};

}  // namespace

Value parseYaml(const std::shared_ptr<const SourceText>& source, Budget& budget) {
  if (const std::optional<std::string_view> start = cutAtDeepBrackets(source->text)) {
    try {
      Budget spare;
      Builder(*start, {source, 1, 1}, spare).build();
    } catch (const LimitError&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the cut may be its cause.
    }
  }
  return Builder(source->text, {source, 1, 1}, budget).build();
}

Value parseYamlAt(const std::string& text, const Location& where, Budget& budget) {
  return Builder(text, {where.source}, budget).build();
}

}  // namespace mdsdf
