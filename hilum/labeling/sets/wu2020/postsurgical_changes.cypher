// Postsurgical changes
// definition: The report names an operation, or the changes that one has left.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'postsurgical_changes'})
RETURN f.id AS finding
