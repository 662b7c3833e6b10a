// Old fractures
// definition: A fracture that is called old, healed, healing, remote or chronic.
// denied_by: fracture
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'old_fracture'})
RETURN f.id AS finding
