package render

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/diagram"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/protocol/spelling"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Map lists as many landmarks as the budget holds.
func (d *Desk) Map(ctx context.Context, request protocol.AgentRequest) (string, error) {
	const shortestLine = 30
	request.Action = protocol.ActionMap
	headings := map[workspace.LandmarkKind]string{
		workspace.LandmarkProject: "projects:\n", workspace.LandmarkEntry: "entry points:\n",
		workspace.LandmarkSymbol: "most relied on (users: most used members):\n",
	}
	if len(request.Targets) > 0 {
		headings[workspace.LandmarkSymbol] = "most closely tied (users: most used members):\n"
	}
	return List(ctx, d, request, 1+int(max(budgetOf(request), 0))/shortestLine, func(landmarks Gathered[workspace.Landmark]) string {
		var text strings.Builder
		for _, group := range grouped(landmarks.Items, func(l workspace.Landmark) string { return string(l.Landmark) }) {
			text.WriteString(headings[group[0].Landmark])
			for _, landmark := range group {
				text.WriteString("  " + landmarkLine(landmark) + "\n")
			}
		}
		return cmp.Or(text.String(), "There is no code to map.\n")
	})
}

func landmarkLine(l workspace.Landmark) string {
	line := plain.Line(l.Citation)
	switch l.Landmark {
	case workspace.LandmarkProject:
		line += fmt.Sprintf(" %s (%s, %s, %s)", oneLine(l.Name, lineChars), l.Language, counted(l.Files, "file"), counted(l.Lines, "line"))
		if len(l.DependsOn) > 0 {
			line += " -> " + someOf(l.DependsOn, ", ")
		}
	case workspace.LandmarkEntry:
		if l.ID != "" {
			line += " " + bareName(l.Name)
		}
	default:
		uses := fmt.Sprint(l.Users)
		if len(l.Members) > 0 {
			uses += ": " + oneLine(strings.Join(l.Members, " "), lineChars)
		}
		line += fmt.Sprintf(" %s %s (%s)", l.Kind, bareName(l.Name), uses)
	}
	return line
}

func bareName(qualified string) string {
	return oneLine(qualified[len(scopeOf(qualified)):], lineChars)
}

// Graph gives each module a line with what it depends on.
func (d *Desk) Graph(ctx context.Context, request protocol.AgentRequest) (string, error) {
	request.Action = protocol.ActionGraph
	names := map[string]string{}
	for _, p := range d.view.Projects() {
		names[p.ID] = p.Name
	}
	return List(ctx, d, request, protocol.MaxItemsLimit, func(modules Gathered[workspace.Module]) string {
		var text strings.Builder
		for _, m := range modules.Items {
			text.WriteString(plain.Line(m.Name) + " (" + strings.Join(spelling.Strings(m.Languages), " ") + ")")
			separator := " -> "
			for _, dependency := range m.Dependencies {
				text.WriteString(separator + plain.Line(cmp.Or(names[dependency.On], dependency.On)))
				if marks := diagram.Marks(dependency); marks != "" {
					text.WriteString(" [" + marks + "]")
				}
				separator = ", "
			}
			text.WriteString("\n")
		}
		return cmp.Or(text.String(), "There is no code to draw.\n")
	})
}

// Diagram draws the graph as Mermaid or DOT. A part of a diagram is of no use, so one that exceeds the budget is refused.
func (d *Desk) Diagram(ctx context.Context, request protocol.AgentRequest, format diagram.Format) (string, error) {
	request.Action = protocol.ActionGraph
	if err := request.Validate(); err != nil {
		return "", err
	}
	var text strings.Builder
	filter := workspace.Filter{Paths: d.here.Patterns(request.Paths), Tests: request.Tests}
	if err := diagram.Write(ctx, &text, d.view, cmp.Or(request.Level, workspace.LevelProjects), format, filter); err != nil {
		return "", protocol.ErrorOf(err)
	}
	if !budgetOf(request).holds(text.String()) {
		message := fmt.Sprintf("the diagram takes %d characters: raise max_chars, narrow it by paths or level, or ask for text, which comes in pages", text.Len())
		return "", &protocol.Error{Code: protocol.CodeMaxCharsOutOfRange, Message: message}
	}
	return text.String(), nil
}
