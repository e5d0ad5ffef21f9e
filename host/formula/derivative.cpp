#include "host/formula/graph.hpp"

namespace carom::formula {

using enum Operation;

Expression partial(Expression f, std::size_t operand) {
  const Expression a = f.operand(0);
  const Expression b = f.operand(1);
  const double side = operand == 0 ? 1 : -1;
  const Expression other = operand == 0 ? b : a;
  // clang-format off
  switch (f.node().operation) {
    case kAdd:      return f.graph->number(1);
    case kMultiply: return other;
    case kPower:    return b * pow(a, b.node().number - 1);
    case kSin:      return call(kCos, a);
    case kCos:      return -call(kSin, a);
    case kTan:      return 1 + f * f;
    case kAsin:     return pow(1 - a * a, -0.5);
    case kAcos:     return -pow(1 - a * a, -0.5);
    case kAtan:     return pow(1 + a * a, -1);
    case kAtan2:    return side * other * pow(a * a + b * b, -1);
    case kSinh:     return call(kCosh, a);
    case kCosh:     return call(kSinh, a);
    case kTanh:     return 1 - f * f;
    case kExp:      return f;
    case kLog:      return pow(a, -1);
    case kAbs:      return call(kSign, a);
    case kMin:      return 0.5 * (1 - side * call(kSign, a - b));
    case kMax:      return 0.5 * (1 + side * call(kSign, a - b));
    default:        return f.graph->number(0);  // Steps. A Graph holds no other operation.
  }
  // clang-format on
}

Expression variation(Expression f, const std::map<std::size_t, Expression>& changes) {
  const Expression zero = f.graph->number(0);
  std::vector<Expression> varied(f.index + 1, zero);
  for (const std::size_t i : parts_of({&f, 1})) {
    const Expression part{f.graph, i};
    const Node node = part.node();
    if (node.operation == kVariable && changes.contains(node.variable))
      varied[i] = changes.at(node.variable);
    for (int k = 0; k < operand_count(node.operation); ++k) {
      if (const Expression change = varied[node.operands.at(k)]; change != zero)
        varied[i] = varied[i] + partial(part, k) * change;
    }
  }
  return varied.back();
}

Expression derivative(Expression f, std::size_t variable) {
  return variation(f, {{variable, f.graph->number(1)}});
}

}  // namespace carom::formula
